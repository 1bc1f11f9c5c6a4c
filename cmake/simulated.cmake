# The build without CANN: the simulator, the operators on top of it, and the Python module on top of both.
#
#   ascend_reduce/_core.*.so
#   ascend_reduce/lib/libascend_reduce_ops.so   registers the operators when it is loaded
#   ascend_reduce/lib/libascend_sim.so
#   ascend_reduce/include/                      the simulator's public headers

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The prefix map makes a fault report say op_kernel/x.h, wherever the project was built.
add_compile_options(-Wall -Wextra "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")

# For the code that every call runs. g++ would clear small structs with a slow `rep stos` unless it tunes for a recent
# processor, and would pack their fields into vectors before storing them.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(HOST_TUNING -mtune=znver3 -fno-tree-slp-vectorize)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_compile_options(-fno-plt) # a kernel is mostly calls into the simulator's library
endif()

option(ASCEND_REDUCE_UNITY_BUILD "Compile the sources of the Python module and of the ACL runtime in batches" ON)

set(PACKAGE_DIR ascend_reduce)
if(APPLE)
  set(ORIGIN "@loader_path")
else()
  set(ORIGIN "$ORIGIN")
endif()
set(CMAKE_INSTALL_RPATH "${ORIGIN}")

add_subdirectory(simulator)
include(cmake/operators.cmake)
include(cmake/op_api.cmake)

install(TARGETS ascend_reduce_ops LIBRARY DESTINATION ${PACKAGE_DIR}/lib)

if(SKBUILD)
  include(cmake/binding.cmake)
endif()
