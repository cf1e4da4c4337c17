# Builds the Rust library with Cargo, and names it soonest::soonest (static) and soonest::shared.

find_program(SOONEST_CARGO cargo HINTS $ENV{HOME}/.cargo/bin)
if(NOT SOONEST_CARGO)
  message(FATAL_ERROR "soonest is written in Rust, and building it needs cargo, which was not found.")
endif()

if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(target_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
else()
  set(target_dir ${checkout}/target)
endif()

set(built ${target_dir}/c-library)
set(static_library ${PROJECT_BINARY_DIR}/libsoonest.a)
# Before version 1, each minor version may break the interface.
set(soname libsoonest.so.${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set(shared_library ${PROJECT_BINARY_DIR}/${soname})

# Cargo knows what is out of date, so it runs in every build.
add_custom_target(soonest_cargo ALL
  COMMAND ${SOONEST_CARGO} rustc --locked --package soonest-c --profile c-library
          --target-dir ${target_dir} --crate-type staticlib,cdylib
          -- -C link-arg=-Wl,-soname,${soname}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built}/libsoonest_c.a ${static_library}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built}/libsoonest_c.so ${shared_library}
  BYPRODUCTS ${static_library} ${shared_library}
  WORKING_DIRECTORY ${checkout}
  USES_TERMINAL VERBATIM)

include(${CMAKE_CURRENT_LIST_DIR}/targets.cmake)
soonest_add_targets(${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR}/include ${soname} GLOBAL)
add_dependencies(soonest::soonest soonest_cargo)
add_dependencies(soonest::shared soonest_cargo)
