find_package(hwy REQUIRED)
find_package(muparser REQUIRED)
netfit_module(models USES core graph LIBRARIES hwy::hwy muparser::muparser)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
target_include_directories(netfit_models SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
# Highway compiles these files once for each instruction set, by including each in itself.
set_source_files_properties(citations/solver/block.cpp citations/solver/stretch.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
