find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
netfit_module(core)
target_include_directories(netfit_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})

# The commit lives in one small generated file, so that a new commit recompiles nothing else.
set(build_id ${CMAKE_CURRENT_BINARY_DIR}/build_id.cpp)
add_custom_target(netfit_build_id BYPRODUCTS ${build_id} COMMENT "Noting the commit" VERBATIM
                  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
                          -DVERSION=${PROJECT_VERSION} -DOUTPUT=${build_id}
                          -P ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake)
add_dependencies(netfit_core netfit_build_id)
target_sources(netfit_core PRIVATE ${build_id})
set_source_files_properties(${build_id} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
