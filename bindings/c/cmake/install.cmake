# Installs the libraries, the headers, and the files by which CMake and pkg-config find them. All of
# these name each other by relative paths, so the prefix can be chosen late, or moved.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${static_library} DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${checkout}/LICENSE-APACHE ${checkout}/LICENSE-MIT DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(TARGETS soonest_c soonest_soonest soonest_shared EXPORT soonest)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/soonest)
install(EXPORT soonest NAMESPACE soonest:: FILE soonest-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(soonest-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/soonest-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH include_dir_from_library_dir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE private_flags)
list(JOIN private_flags " " private_flags)
configure_file(cmake/soonest.pc.in soonest.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/soonest.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
