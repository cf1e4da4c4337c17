# soonest::soonest is the static library, and soonest::shared the shared one. soonest::c is the static
# one without the demand for C++17, for a program that uses only the C header.

include(GNUInstallDirs)

set(headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Warnings about the headers are for us to see, and not for a project that uses them.
if(NOT PROJECT_IS_TOP_LEVEL)
  set(system SYSTEM)
endif()
set(standard $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)

# Rust's standard library needs these.
if(WIN32)
  set(system_libraries advapi32 dbghelp ntdll userenv ws2_32)
elseif(NOT APPLE)
  set(system_libraries pthread ${CMAKE_DL_LIBS} m)
endif()

add_library(soonest_c INTERFACE)
add_dependencies(soonest_c soonest_archive)
target_include_directories(soonest_c ${system} INTERFACE ${headers})
target_link_libraries(soonest_c INTERFACE
  $<BUILD_INTERFACE:${static_library}>
  $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/${static_name}>
  ${system_libraries})

add_library(soonest_soonest INTERFACE)
target_link_libraries(soonest_soonest INTERFACE soonest_c)
target_compile_features(soonest_soonest INTERFACE ${standard})

# The shared library is the static one, and a source that draws it in.
file(CONFIGURE OUTPUT shared.c CONTENT "#include <soonest.h>\nconst char *(*soonest_needed)(void) = soonest_last_error;\n")
add_library(soonest_shared SHARED ${PROJECT_BINARY_DIR}/shared.c)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(soonest_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
target_link_libraries(soonest_shared PRIVATE soonest_c)
target_include_directories(soonest_shared ${system} INTERFACE ${headers})
target_compile_features(soonest_shared INTERFACE ${standard})
# Before version 1, each minor version may break the interface.
set_target_properties(soonest_shared PROPERTIES
  OUTPUT_NAME soonest SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} C_VISIBILITY_PRESET hidden)
# A program can be built with a sanitizer and this library without, but not the other way round.
set_target_properties(soonest_shared PROPERTIES COMPILE_OPTIONS "" LINK_OPTIONS "")
if(WIN32)
  file(READ ${PROJECT_SOURCE_DIR}/include/soonest.h header)
  string(REGEX MATCHALL "soonest_[a-z_]+\\(" functions "${header}")
  string(REGEX REPLACE "\\(;?" "\n" functions "${functions}")
  file(CONFIGURE OUTPUT soonest.def CONTENT "EXPORTS\n${functions}")
  target_sources(soonest_shared PRIVATE ${PROJECT_BINARY_DIR}/soonest.def)
endif()

foreach(name c soonest shared)
  add_library(soonest::${name} ALIAS soonest_${name})
  set_target_properties(soonest_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
