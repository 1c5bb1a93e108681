find_package(hwy REQUIRED)
netfit_module(models USES core graph LIBRARIES hwy::hwy)
# Highway compiles this file once for each instruction set, by including it in itself.
set_source_files_properties(solver/block.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
