# Has Cargo build the static library, and sets `static_library` to it. Cargo links nothing, so all
# that it needs for another system is Rust's standard library for that.

find_program(SOONEST_CARGO cargo HINTS $ENV{HOME}/.cargo/bin $ENV{USERPROFILE}/.cargo/bin)
if(NOT SOONEST_CARGO)
  message(FATAL_ERROR "soonest is written in Rust, and building it needs cargo, which was not found.")
endif()
include(${CMAKE_CURRENT_LIST_DIR}/rust-target.cmake)

if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(target_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
else()
  set(target_dir ${checkout}/target)
endif()

if(SOONEST_RUST_TARGET MATCHES "msvc$")
  set(built soonest_c.lib)
  # soonest.lib is what a program links to use the DLL.
  set(static_name soonest_static.lib)
else()
  set(built libsoonest_c.a)
  set(static_name libsoonest.a)
endif()
set(built ${target_dir}/${SOONEST_RUST_TARGET}/c-library/${built})
set(static_library ${PROJECT_BINARY_DIR}/${static_name})

# Cargo knows what is out of date, so it runs in every build.
set(copy ${PROJECT_BINARY_DIR}/from-cargo.a)
add_custom_target(soonest_cargo
  COMMAND ${SOONEST_CARGO} rustc --locked --package soonest-c --profile c-library --crate-type staticlib
          --target-dir ${target_dir} $<$<BOOL:${SOONEST_RUST_TARGET}>:--target=${SOONEST_RUST_TARGET}>
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${built} ${copy}
  BYPRODUCTS ${copy}
  WORKING_DIRECTORY ${checkout}
  COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)

# Every static library that is made from Rust has its own copy of Rust's runtime, under the same
# names. So that a program can link two of them, ours hides those names.
set(archive COMMAND ${CMAKE_COMMAND} -E rm -f ${static_library} COMMAND ${CMAKE_AR} rcs ${static_library} soonest.o)
if(APPLE)
  string(REPLACE aarch64 arm64 architecture ${processor})
  set(hide COMMAND ${CMAKE_LINKER} -r -arch ${architecture} -u _soonest_queue_new -exported_symbol _soonest_*
                   ${copy} -o soonest.o ${archive})
elseif(WIN32)
  cmake_path(GET SOONEST_CARGO PARENT_PATH rust_tools)
  find_program(SOONEST_RUSTC rustc HINTS ${rust_tools} REQUIRED)
  set(hide COMMAND ${SOONEST_RUSTC} -O --edition 2024 ${CMAKE_CURRENT_LIST_DIR}/rename_runtime.rs -o rename_runtime.exe
           COMMAND ${PROJECT_BINARY_DIR}/rename_runtime.exe ${copy} ${static_library})
else()
  set(hide COMMAND ${CMAKE_LINKER} -r -u soonest_queue_new ${copy} -o soonest.o
           COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=soonest_* --remove-section=.group
                   --remove-section=.llvmbc --remove-section=.llvmcmd --strip-debug soonest.o ${archive})
endif()
add_custom_command(OUTPUT ${static_library} ${hide} DEPENDS ${copy} VERBATIM)
add_custom_target(soonest_archive ALL DEPENDS ${static_library})
add_dependencies(soonest_archive soonest_cargo)
