find_package(doctest REQUIRED)

add_executable(soonest_tests main.cpp errors.cpp model.cpp payloads.cpp traces.cpp)
target_link_libraries(soonest_tests PRIVATE soonest::soonest doctest::doctest)

add_test(NAME library COMMAND soonest_tests)
add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed ${PROJECT_BINARY_DIR})
