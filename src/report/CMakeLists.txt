find_package(ICU REQUIRED COMPONENTS uc)
find_package(yaml-cpp REQUIRED)
netfit_module(report USES core graph models store
              LIBRARIES ICU::uc $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
