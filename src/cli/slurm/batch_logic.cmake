# `netfit slurm` prints the logic of the ready script, so that there is only one copy of it.
set(script ${PROJECT_SOURCE_DIR}/slurm/run.sbatch)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
file(READ ${script} text)
string(FIND "${text}" "# The rest is the same for every job." start)
string(SUBSTRING "${text}" ${start} -1 logic)
file(CONFIGURE OUTPUT batch_logic.inc CONTENT "R\"bash(@logic@)bash\"\n" @ONLY)
target_include_directories(netfit_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
