# Fused multiply-adds would make results depend on the vector path.
add_compile_options(-ffp-contract=off -fno-math-errno)
if(NETFIT_SANITIZE)
  add_compile_options(-fsanitize=${NETFIT_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${NETFIT_SANITIZE})
endif()

function(netfit_target_defaults target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                         -Wno-sign-conversion -Wno-missing-field-initializers
                         $<$<BOOL:${NETFIT_WERROR}>:-Werror>)
  # GCC 12 reports overlapping copies in plain std::string code (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${NETFIT_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

function(netfit_check_includes module allowed)
  foreach(file ${ARGN})
    file(STRINGS ${file} lines REGEX "^#include \"[a-z]+/")
    foreach(line ${lines})
      string(REGEX REPLACE "^#include \"([a-z]+)/.*" "\\1" used "${line}")
      if(NOT used IN_LIST allowed)
        message(FATAL_ERROR "${file}: module ${module} may not use module ${used}")
      endif()
    endforeach()
  endforeach()
endfunction()

# netfit_module(NAME [USES modules...] [LIBRARIES private libraries...])
# Builds the current folder, less main.cpp, as the library netfit_NAME.
function(netfit_module name)
  cmake_parse_arguments(arg "" "" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cpp *.hpp)
  netfit_check_includes(${name} "${name};${arg_USES}" ${files})
  list(FILTER files EXCLUDE REGEX "/main\\.cpp$")
  add_library(netfit_${name} STATIC ${files})
  # The Python extension links these too. Hidden symbols keep their calls as quick as a program's.
  set_target_properties(netfit_${name} PROPERTIES LINKER_LANGUAGE CXX POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  list(TRANSFORM arg_USES PREPEND netfit_)
  target_include_directories(netfit_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(netfit_${name} PUBLIC ${arg_USES} fmt::fmt Threads::Threads
                        PRIVATE ${arg_LIBRARIES})
  netfit_target_defaults(netfit_${name})
endfunction()
