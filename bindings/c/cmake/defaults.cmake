# What every binding that is built with CMake has in common, when it is the top project.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)
endif()

option(SOONEST_TESTS "Build the tests" OFF)
option(SOONEST_BENCH "Build the benchmark" OFF)
option(SOONEST_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(SOONEST_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
