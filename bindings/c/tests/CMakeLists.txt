find_package(doctest REQUIRED)

add_executable(soonest_tests main.cpp errors.cpp model.cpp payloads.cpp scans.cpp times.cpp traces.cpp)
target_link_libraries(soonest_tests PRIVATE soonest::soonest doctest::doctest)

add_test(NAME library COMMAND soonest_tests)

# Each of these must fail, with that message.
function(add_compile_error name message)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL misuse.cpp)
  target_compile_definitions(${name} PRIVATE ${name})
  target_link_libraries(${name} PRIVATE soonest::soonest)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target ${name})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION ${message})
endfunction()
add_compile_error(FRACTION_AS_TIME "would be cut off")
add_compile_error(FRACTION_AS_PRIORITY "would be cut off")

if(SOONEST_SANITIZE)
  add_executable(stale_view misuse.cpp)
  target_link_libraries(stale_view PRIVATE soonest::soonest)
  add_test(NAME stale_view COMMAND stale_view)
  set_tests_properties(stale_view PROPERTIES PASS_REGULAR_EXPRESSION use-after-poison)
endif()

if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed ${PROJECT_BINARY_DIR})
endif()
