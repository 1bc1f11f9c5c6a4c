cmake_minimum_required(VERSION 3.16...4.0)

if(CMAKE_HOST_WIN32)
  message(FATAL_ERROR "ascend-reduce runs on Linux and macOS. On Windows, install it inside WSL: "
                      "https://learn.microsoft.com/windows/wsl/install")
endif()

project(ascend_reduce LANGUAGES CXX)

option(ASCEND_REDUCE_CANN "Build the package for a device, with CANN, instead of the simulator" OFF)
if(ASCEND_REDUCE_CANN)
  include(cmake/cann.cmake)
else()
  include(cmake/simulated.cmake)
endif()
