find_package(ICU REQUIRED COMPONENTS uc)
find_package(yaml-cpp REQUIRED)
netfit_module(report USES core graph models store results
              LIBRARIES ICU::uc $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
# Nearly all of this module lays out pages, which gains nothing from a slow compilation.
target_compile_options(netfit_report PRIVATE $<$<CONFIG:Release>:-O1>)
