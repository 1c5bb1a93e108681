find_package(CLI11 REQUIRED)
netfit_module(cli USES core graph models data loss study store engine sweep fit report
              LIBRARIES CLI11::CLI11)
# CLI11 is slow to compile, so one file holds all of it.
set_source_files_properties(command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS -O0)

add_executable(netfit main.cpp)
target_link_libraries(netfit PRIVATE netfit_cli)
netfit_target_defaults(netfit)
set_target_properties(netfit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
