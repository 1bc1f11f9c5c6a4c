# Defines AscendReduce::simulator: the headers, the simulator and its ACL runtime, from the installed Python package.
#
#   cmake -DAscendReduce_DIR="$(python -c 'import ascend_reduce as ar; print(ar.sim.CMAKE_DIR)')" ...

if(TARGET AscendReduce::simulator)
  return()
endif()

get_filename_component(_ascend_reduce "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
add_library(AscendReduce::simulator INTERFACE IMPORTED)
target_include_directories(AscendReduce::simulator INTERFACE "${_ascend_reduce}/include")
target_compile_features(AscendReduce::simulator INTERFACE cxx_std_17)
target_compile_options(AscendReduce::simulator INTERFACE -fno-strict-aliasing -ffp-contract=off)

# The checks of plain pointers use the compiler's support for the thread sanitizer, so they cannot be combined with a
# real sanitizer.
include(CMakeDependentOption)
string(FIND "${CMAKE_CXX_FLAGS}" -fsanitize _sanitizer)
cmake_dependent_option(ASCEND_REDUCE_CHECK_POINTERS "Check the plain pointers and the stack of kernels" ON "_sanitizer EQUAL -1" OFF)
if(ASCEND_REDUCE_CHECK_POINTERS)
  file(STRINGS "${_ascend_reduce}/lib/hook_options.txt" _options REGEX "^(-|clang )")
  list(TRANSFORM _options REPLACE "^clang (.*)" "$<$<CXX_COMPILER_ID:Clang,AppleClang>:SHELL:\\1>")
  target_compile_options(AscendReduce::simulator INTERFACE ${_options})
  target_link_libraries(AscendReduce::simulator INTERFACE "${_ascend_reduce}/lib/libascend_sim_hooks.a")
  unset(_options)
endif()
unset(_sanitizer)

target_link_libraries(AscendReduce::simulator INTERFACE
                      "${_ascend_reduce}/lib/libascend_sim_acl${CMAKE_SHARED_LIBRARY_SUFFIX}"
                      "${_ascend_reduce}/lib/libascend_sim${CMAKE_SHARED_LIBRARY_SUFFIX}")
unset(_ascend_reduce)
