cmake_minimum_required(VERSION 3.21)

get_filename_component(checkout ${CMAKE_CURRENT_SOURCE_DIR}/../.. ABSOLUTE)
file(STRINGS ${checkout}/Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(soonest VERSION ${version} LANGUAGES C)

include(cmake/cargo.cmake)

if(PROJECT_IS_TOP_LEVEL)
  enable_language(CXX)
  include(cmake/defaults.cmake)
  include(cmake/install.cmake)
  # The headers are ours here, so their warnings count.
  set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
  if(SOONEST_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
  if(SOONEST_BENCH)
    add_subdirectory(bench)
  endif()
endif()
