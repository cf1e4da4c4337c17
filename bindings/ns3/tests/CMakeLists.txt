find_package(doctest REQUIRED)

add_executable(scheduler_tests ../../c/tests/main.cpp scheduler.cc simulator.cc)
target_link_libraries(scheduler_tests PRIVATE models doctest::doctest)
add_test(NAME scheduler COMMAND scheduler_tests)

add_executable(reset reset.cc)
use_ns3(reset core)
add_test(NAME preloaded
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/preloaded $<TARGET_FILE:ns3-soonest> $<TARGET_FILE:pings> $<TARGET_FILE:reset>)
