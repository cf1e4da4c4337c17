# Installs the libraries, the headers, and the files by which CMake and pkg-config find them. All of
# these name each other by relative paths, so the prefix can be chosen late, or moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/soonest)
configure_package_config_file(cmake/soonest-config.cmake.in soonest-config.cmake
  INSTALL_DESTINATION ${package_dir}
  PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(soonest-config-version.cmake COMPATIBILITY SameMinorVersion)

file(RELATIVE_PATH include_dir_from_library_dir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/soonest.pc.in soonest.pc @ONLY)
file(CREATE_LINK ${soname} ${PROJECT_BINARY_DIR}/libsoonest.so SYMBOLIC)

install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${static_library} ${shared_library} ${PROJECT_BINARY_DIR}/libsoonest.so
  DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${PROJECT_BINARY_DIR}/soonest.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES cmake/targets.cmake ${PROJECT_BINARY_DIR}/soonest-config.cmake
              ${PROJECT_BINARY_DIR}/soonest-config-version.cmake
  DESTINATION ${package_dir})
