find_package(hwy REQUIRED)
netfit_module(models USES core graph LIBRARIES hwy::hwy)
# Highway compiles these files once for each instruction set, by including each in itself.
set_source_files_properties(citations/solver/block.cpp citations/solver/stretch.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
