find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(yaml-cpp REQUIRED)
# yaml-cpp 0.8 renamed its target.
netfit_module(store USES core LIBRARIES HDF5::HDF5
              $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
if(HDF5_IS_PARALLEL)
  # Its headers include mpi.h, though netfit writes from one rank only.
  find_package(MPI REQUIRED COMPONENTS CXX)
  target_link_libraries(netfit_store PRIVATE MPI::MPI_CXX)
endif()
