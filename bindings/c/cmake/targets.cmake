# Describes the two libraries to CMake, in the build tree and once they are installed.
function(soonest_add_targets library_dir include_dir soname)
  add_library(soonest::soonest STATIC IMPORTED ${ARGN})
  set_target_properties(soonest::soonest PROPERTIES
    IMPORTED_LOCATION "${library_dir}/libsoonest.a"
    INTERFACE_INCLUDE_DIRECTORIES "${include_dir}"
    # Rust's standard library needs these.
    INTERFACE_LINK_LIBRARIES "pthread;dl;m")

  add_library(soonest::shared SHARED IMPORTED ${ARGN})
  set_target_properties(soonest::shared PROPERTIES
    IMPORTED_LOCATION "${library_dir}/${soname}"
    IMPORTED_SONAME ${soname}
    INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")

  if(CMAKE_CXX_COMPILER_LOADED)
    set_target_properties(soonest::soonest soonest::shared PROPERTIES
      INTERFACE_COMPILE_FEATURES cxx_std_17)
  endif()
endfunction()
