find_package(CLI11 REQUIRED)
netfit_module(cli USES core graph models data problem study store engine evaluate results methods report runner
              LIBRARIES CLI11::CLI11)
# CLI11 is slow to optimise. Not -O0: the linker would keep these copies of the standard library's
# templates for the whole program.
target_compile_options(netfit_cli PRIVATE $<$<CONFIG:Release>:-O1>)

# For --version. Each module finds its own libraries, so their versions are read from there.
set(built_with "${CMAKE_CXX_COMPILER_ID} C++ ${CMAKE_CXX_COMPILER_VERSION}")
function(note_library name module variable)
  get_directory_property(version DIRECTORY ../${module} DEFINITION ${variable})
  set(built_with "${built_with}, ${name} ${version}" PARENT_SCOPE)
endfunction()
note_library(Boost engine Boost_VERSION)
note_library(CLI11 cli CLI11_VERSION)
note_library(Eigen methods Eigen3_VERSION)
note_library(fmt core fmt_VERSION)
note_library(HDF5 store HDF5_VERSION)
note_library(Highway graph hwy_VERSION)
note_library(ICU data ICU_VERSION)
note_library(libxml2 data LIBXML2_VERSION_STRING)
note_library(NLopt methods NLopt_VERSION)
note_library(yaml-cpp store yaml-cpp_VERSION)
note_library(zlib data ZLIB_VERSION_STRING)
set_source_files_properties(version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS "NETFIT_BUILT_WITH=\"${built_with}\"")
find_package(MPI REQUIRED COMPONENTS CXX)
target_link_libraries(netfit_cli PRIVATE MPI::MPI_CXX)

include(slurm/batch_logic.cmake)

add_executable(netfit main.cpp)
target_link_libraries(netfit PRIVATE netfit_cli)
netfit_target_defaults(netfit)
set_target_properties(netfit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
