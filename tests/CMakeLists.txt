find_package(Catch2 REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC Catch2::Catch2 netfit_core)
set_source_files_properties(support/files.cpp PROPERTIES
                            COMPILE_DEFINITIONS NETFIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
netfit_target_defaults(test_support)
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)
# The tests' own code is quicker to run unoptimised than to optimise.
target_compile_options(test_support PUBLIC -O0)

add_custom_target(unit_tests)

# One program for each module, from the folder of the same name.
foreach(module core graph models data problem store study engine evaluate results methods report runner cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    target_link_libraries(test_${module} PRIVATE netfit_${module} test_support)
    netfit_target_defaults(test_${module})
    add_dependencies(unit_tests test_${module})
    add_test(NAME ${module} COMMAND test_${module})
    set_tests_properties(${module} PROPERTIES LABELS unit TIMEOUT 900)
  endif()
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(script ${scripts})
  string(REGEX REPLACE "/test_(.*)\\.py" ".\\1" name ${script})
  cmake_path(GET script PARENT_PATH folder)
  add_test(NAME ${name} COMMAND ${NETFIT_PYTHON} -B -m pytest -q -rs -p no:cacheprovider
                                ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 900
                       ENVIRONMENT NETFIT=$<TARGET_FILE:netfit>
                       SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
endforeach()
