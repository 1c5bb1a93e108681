find_package(yaml-cpp REQUIRED)
# The target gained its namespace in yaml-cpp 0.8.
netfit_module(study USES core graph models data problem store
              LIBRARIES $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
