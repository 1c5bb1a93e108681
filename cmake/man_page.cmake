# Makes the man page from the program's own --help texts, so that the two cannot disagree.

# Appends to `page` the help of the command in ARGN, then that of each of its subcommands.
function(append_help program)
  execute_process(COMMAND ${program} ${ARGN} --help OUTPUT_VARIABLE help
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${help}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  string(REPLACE "\n." "\n\\&." text "${text}")
  string(JOIN " " title netfit ${ARGN})
  string(APPEND page ".SS ${title}\n.nf\n${text}\n.fi\n")

  string(TOLOWER "${help}" help)
  string(REGEX MATCH "\nsubcommands:(\n [^\n]*)+" listing "${help}")
  string(REGEX MATCHALL "\n  [a-z-]+" names "${listing}")
  foreach(name ${names})
    string(STRIP "${name}" name)
    append_help(${program} ${ARGN} ${name})
  endforeach()
  set(page "${page}" PARENT_SCOPE)
endfunction()

function(write_man_page program version output)
  set(page "")
  append_help(${program})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/netfit.1.in ${output} @ONLY)
endfunction()
