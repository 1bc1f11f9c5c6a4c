# The four operators, built against the simulator's headers into one library.

include(cmake/kernel_copies.cmake)

generate_kernel_copies(reduce_kernels ENTRIES reduce_max_custom reduce_min_custom X ${element_types})
generate_kernel_copies(arg_kernels ENTRIES arg_min_max_custom arg_top_k_custom
                       X ${element_types} INDICES DT_INT64 DT_INT32)

# Host code is C++11, as under CANN. It is visible, since the binding calls the validator and the planners.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS op_proto/*.cpp op_host/*.cpp)
add_library(ascend_reduce_host OBJECT ${host_sources})
set_target_properties(ascend_reduce_host PROPERTIES CXX_STANDARD 11 CXX_VISIBILITY_PRESET default)
target_link_libraries(ascend_reduce_host PRIVATE ascend_sim_headers)
target_compile_options(ascend_reduce_host PRIVATE ${HOST_TUNING} "$<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>")
target_compile_definitions(ascend_reduce_host PRIVATE ASCEND_REDUCE_INT32_INPUTS)

add_library(ascend_reduce_ops SHARED ${reduce_kernels} ${arg_kernels} $<TARGET_OBJECTS:ascend_reduce_host>)
target_include_directories(ascend_reduce_ops PUBLIC "${PROJECT_SOURCE_DIR}")
# g++ would copy a call's fields in pairs just after storing them singly, which stalls the host.
target_compile_options(ascend_reduce_ops PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>")
target_link_libraries(ascend_reduce_ops PUBLIC ascend_sim)
