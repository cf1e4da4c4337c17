# Finds ns-3 under NS3_PREFIX. Its own CMake and pkg-config files are of no use here: in both Debian's
# package and the wheel, they name folders of the machine that built them.

set(NS3_PREFIX /usr CACHE PATH "The folder that has ns-3's include/ and lib/")

# The name may have a version and a profile, as in libns3.44-core-optimized.so.
file(GLOB ns3_core ${NS3_PREFIX}/lib*/libns3*-core*${CMAKE_SHARED_LIBRARY_SUFFIX}
                   ${NS3_PREFIX}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libns3*-core*${CMAKE_SHARED_LIBRARY_SUFFIX})
list(TRANSFORM ns3_core REPLACE "//" "/")
list(REMOVE_DUPLICATES ns3_core)
list(FILTER ns3_core EXCLUDE REGEX "-core-test[^/]*$")
if(NOT ns3_core OR NOT EXISTS ${NS3_PREFIX}/include/ns3/scheduler.h)
  message(FATAL_ERROR "ns-3 is not in ${NS3_PREFIX}. Install libns3-dev, or set NS3_PREFIX to the "
                      "folder that has ns-3's include/ and lib/, such as its build/.")
endif()
list(LENGTH ns3_core builds)
if(builds GREATER 1)
  message(FATAL_ERROR "${NS3_PREFIX} has several builds of ns-3, and a plug-in fits only one: ${ns3_core}")
endif()

# Lets a target use these modules of ns-3.
function(use_ns3 target)
  target_include_directories(${target} SYSTEM PUBLIC ${NS3_PREFIX}/include)
  target_compile_features(${target} PUBLIC cxx_std_20)
  foreach(module ${ARGN})
    string(REGEX REPLACE "-core([^/]*)$" "-${module}\\1" library ${ns3_core})
    target_link_libraries(${target} PUBLIC ${library})
  endforeach()
endfunction()
