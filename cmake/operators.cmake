# The operators, built against the simulator's headers into one library. No operator is named here.

# Host code is C++11, as under CANN. Its symbols are visible, because the binding calls the validators and the planners.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS op_proto/*.cpp op_host/*.cpp)
add_library(ascend_reduce_host OBJECT ${host_sources})
set_target_properties(ascend_reduce_host PROPERTIES CXX_STANDARD 11 CXX_VISIBILITY_PRESET default)
target_link_libraries(ascend_reduce_host PRIVATE ascend_sim_headers)
target_compile_options(ascend_reduce_host PRIVATE ${HOST_TUNING} "$<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>")
target_compile_definitions(ascend_reduce_host PRIVATE ASCEND_REDUCE_INT32_INPUTS)

# As in CANN's build, a generator reads the definitions, and writes the kernels' copies and the aclnn functions.
add_executable(generator cmake/generator.cpp simulator/cann/op_runtime/aclnn_source.cpp
                         $<TARGET_OBJECTS:ascend_reduce_host>)
target_include_directories(generator PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(generator PRIVATE ascend_sim_headers)

set(GENERATED_DIR "${PROJECT_BINARY_DIR}/generated")
file(GLOB entries CONFIGURE_DEPENDS op_kernel/*.cpp)
set(kernel_copies)
set(ENTRY_NAMES)
set(aclnn_headers)
foreach(entry IN LISTS entries)
  get_filename_component(name "${entry}" NAME_WE)
  list(APPEND kernel_copies "${GENERATED_DIR}/${name}.cpp")
  list(APPEND ENTRY_NAMES ${name})
  list(APPEND aclnn_headers "${GENERATED_DIR}/include/aclnn_${name}.h")
endforeach()
set(generated ${kernel_copies} ${aclnn_headers} "${GENERATED_DIR}/aclnn.cpp")
add_custom_command(OUTPUT ${generated} COMMAND generator "${GENERATED_DIR}" ${entries} DEPENDS generator ${entries}
                   COMMENT "Generating the kernels' copies and the aclnn functions" VERBATIM)
add_custom_target(generated_sources DEPENDS ${generated})

# Including a prototype registers it.
file(GLOB includes CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" op_proto/*/prototype.h)
list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${includes})
file(GENERATE OUTPUT "${GENERATED_DIR}/prototypes.cpp" CONTENT "${includes}")

add_library(ascend_reduce_ops SHARED ${kernel_copies} "${GENERATED_DIR}/prototypes.cpp"
                                     $<TARGET_OBJECTS:ascend_reduce_host>)
add_dependencies(ascend_reduce_ops generated_sources)
target_include_directories(ascend_reduce_ops PUBLIC "${PROJECT_SOURCE_DIR}")
# Otherwise g++ stores the fields of a call one by one and then loads them in pairs, which stalls the processor.
# The second option lets it go on inlining small functions, although each file holds a kernel for every type.
target_compile_options(ascend_reduce_ops PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize;--param=inline-unit-growth=200>")
# Checked fields would cost 1% of the time. Without them a stride that is too large wraps, as on a device.
target_compile_definitions(ascend_reduce_ops PRIVATE ASCEND_SIM_BASIC_API_ONLY ASCEND_SIM_PLAIN_FIELDS)
# A profile finds the callers of each line from the frame pointers and the line tables.
target_compile_options(ascend_reduce_ops PRIVATE -fno-omit-frame-pointer -gdwarf-4 -g1 "-fdebug-prefix-map=${PROJECT_BINARY_DIR}=.")
target_link_libraries(ascend_reduce_ops PUBLIC ascend_sim)
