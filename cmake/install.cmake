if(SKBUILD)
  # A wheel: pip moves these two folders into its prefix, and the rest into site-packages.
  set(CMAKE_INSTALL_BINDIR ${SKBUILD_SCRIPTS_DIR})
  set(CMAKE_INSTALL_DATAROOTDIR ${SKBUILD_DATA_DIR}/share)
  set(NETFIT_PYTHON_DIR ${SKBUILD_PLATLIB_DIR})
endif()
include(GNUInstallDirs)

# Libraries from conda or a cluster's modules are then found without LD_LIBRARY_PATH.
set_target_properties(netfit PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS netfit)
install(DIRECTORY ${NETFIT_SHIPPED} DESTINATION ${CMAKE_INSTALL_DATADIR}/netfit
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

function(install_python_package folder)
  install(TARGETS netfit_python LIBRARY DESTINATION ${folder}/netfit ${ARGN})
  install(FILES ${NETFIT_PYTHON_FILES} DESTINATION ${folder}/netfit ${ARGN})
endfunction()

if(TARGET netfit_python)
  set_target_properties(netfit_python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  if(NOT NETFIT_PYTHON_DIR)
    set(NETFIT_PYTHON_DIR lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
  endif()
  install_python_package(${NETFIT_PYTHON_DIR} COMPONENT python)
  # Debian's Python looks elsewhere, so the .deb takes this component in place of the one above.
  install_python_package(lib/python3/dist-packages COMPONENT debian EXCLUDE_FROM_ALL)
  set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} netfit Unspecified /
                                   ${PROJECT_BINARY_DIR} netfit debian /)
endif()

install(CODE "include(\"${PROJECT_SOURCE_DIR}/cmake/man_page.cmake\")
              write_man_page(\"$<TARGET_FILE:netfit>\" ${PROJECT_VERSION}
                             \"${PROJECT_BINARY_DIR}/netfit.1\")")
install(FILES ${PROJECT_BINARY_DIR}/netfit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The netfit project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "netfit runs parameter sweeps and least-squares fits of models of citation and
word-adjacency networks, on threads or under MPI, and resumes after any stop.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "gnuplot-nox | gnuplot, graphviz, python3-numpy, python3-pandas, python3-yaml")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-h5py)
include(CPack)
