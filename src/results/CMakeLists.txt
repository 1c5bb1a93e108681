find_package(yaml-cpp REQUIRED)
netfit_module(results USES core store
              LIBRARIES $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
