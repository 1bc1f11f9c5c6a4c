cmake_minimum_required(VERSION 3.16)
project(add_test LANGUAGES CXX)

find_package(AscendReduce REQUIRED)

add_executable(add_test add_test.cpp add.cpp)
target_link_libraries(add_test PRIVATE AscendReduce::simulator)

enable_testing()
add_test(NAME add COMMAND add_test)
