cmake_minimum_required(VERSION 3.21)
project(call_centre LANGUAGES CXX)

find_package(soonest REQUIRED)
add_executable(call_centre call_centre.cpp)
target_link_libraries(call_centre PRIVATE soonest::shared)
