set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's own C++ bindings")
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(Boost REQUIRED CONFIG COMPONENTS mpi serialization)
netfit_module(engine USES core LIBRARIES Boost::mpi Boost::serialization MPI::MPI_CXX)

# `netfit slurm` prints the logic of the ready script, so that there is only one copy of it.
set(script ${PROJECT_SOURCE_DIR}/slurm/run.sbatch)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(READ ${script} text)
string(FIND "${text}" "# The rest is the same for every job." start)
string(SUBSTRING "${text}" ${start} -1 logic)
file(CONFIGURE OUTPUT batch_logic.inc CONTENT "R\"bash(@logic@)bash\"\n" @ONLY)
target_include_directories(netfit_engine PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
