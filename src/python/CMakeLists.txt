# Lays out build/python like a prefix, so that the package finds the program as it does when installed.
set(root ${PROJECT_BINARY_DIR}/python)

file(GLOB sources CONFIGURE_DEPENDS extension/*.cpp extension/*.hpp)
netfit_check_includes(python "python;core;graph;models;data;methods;runner" ${sources})
Python_add_library(netfit_python MODULE WITH_SOABI ${sources})
# MPI comes along with the runner, but nothing here calls it, so the linker drops it.
target_link_libraries(netfit_python PRIVATE netfit_runner pybind11::headers)
target_link_options(netfit_python PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
netfit_target_defaults(netfit_python)
set_target_properties(netfit_python PROPERTIES OUTPUT_NAME _native CXX_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY ${root}/netfit)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} netfit/*.py netfit/*.pyi netfit/py.typed)
foreach(file ${files})
  add_custom_command(OUTPUT ${root}/${file} DEPENDS ${file} VERBATIM COMMENT "Copying ${file}"
                     COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${root}/${file})
  list(APPEND copies ${root}/${file})
endforeach()
add_custom_target(netfit_python_files DEPENDS ${copies})
add_dependencies(netfit_python netfit_python_files)
file(CONFIGURE OUTPUT ${root}/netfit/_version.py CONTENT "VERSION = \"${PROJECT_VERSION}\"\n")
set(NETFIT_PYTHON_FILES ${copies} ${root}/netfit/_version.py PARENT_SCOPE)

file(MAKE_DIRECTORY ${root}/bin ${root}/share/netfit)
file(CREATE_LINK ../../netfit ${root}/bin/netfit SYMBOLIC)
foreach(folder ${NETFIT_SHIPPED})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/share/netfit/${folder} SYMBOLIC)
endforeach()
