find_package(Boost REQUIRED)

add_executable(soonest_bench bench.cpp)
target_link_libraries(soonest_bench PRIVATE soonest::soonest Boost::headers)
target_compile_options(soonest_bench PRIVATE -march=native)
