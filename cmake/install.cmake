include(GNUInstallDirs)

# Libraries from conda or a cluster's modules are then found without LD_LIBRARY_PATH.
set_target_properties(netfit PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS netfit)
install(DIRECTORY fitting sweeps slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/netfit
        USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)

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
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, graphviz")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-h5py)
include(CPack)
