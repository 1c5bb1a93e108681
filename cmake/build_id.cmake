# Run at every build with SOURCE_DIR, VERSION and OUTPUT. Rewrites OUTPUT only if the id changed.
cmake_minimum_required(VERSION 3.20)

function(git_output variable)
  execute_process(COMMAND git --no-optional-locks ${ARGN} WORKING_DIRECTORY ${SOURCE_DIR}
                  OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

function(checksum_of_sources variable)
  file(GLOB_RECURSE files ${SOURCE_DIR}/src/* ${SOURCE_DIR}/cmake/*)
  set(all "")
  foreach(file ${files} ${SOURCE_DIR}/CMakeLists.txt)
    file(SHA1 ${file} one)
    string(SHA1 all "${all}${one}")
  endforeach()
  string(SUBSTRING ${all} 0 8 all)
  set(${variable} ${all} PARENT_SCOPE)
endfunction()

if(EXISTS ${SOURCE_DIR}/.git)
  git_output(commit rev-parse --short=12 HEAD)
  git_output(changes status --porcelain -- src cmake CMakeLists.txt)
endif()
checksum_of_sources(sources)
if("${commit}" STREQUAL "")
  set(id ${VERSION}+sources.${sources})
elseif("${changes}" STREQUAL "")
  set(id ${VERSION}+${commit})
else()
  set(id ${VERSION}+${commit}.modified.${sources})
endif()

file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "core/build_info.hpp"

// A variable stays in one piece in the binary, where `strings` and the tests can find it.
const char* netfit_build_id = "@id@";

std::string netfit::build_id() { return netfit_build_id; }
]])
