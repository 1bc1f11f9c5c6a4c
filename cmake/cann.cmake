# The build with CANN: a .run package made from the same op_host/ and op_kernel/ that the simulator runs.

option(ASCEND_REDUCE_OVERRIDE "Drop the suffix Custom, and so replace CANN's own ReduceMax and ReduceMin" OFF)
option(ASCEND_REDUCE_AUTO_SYNC "Let the compiler add synchronisation to the kernels' own" OFF)
set(ASCEND_COMPUTE_UNIT ascend910b ascend910_93 CACHE STRING "The families of chips to compile the kernels for")

enable_language(C) # CANN's modules choose flags by the C compiler's version
set(cann "$ENV{ASCEND_HOME_PATH}")
if(cann)
  find_package(ASC CONFIG QUIET HINTS "${cann}/compiler/tikcpp/ascendc_kernel_cmake")
endif()
if(NOT ASC_FOUND)
  message(FATAL_ERROR "The device package needs CANN 8.5 or later, and there is none at ASCEND_HOME_PATH='${cann}'. "
                      "Install CANN's toolkit and source its set_env.sh. The simulator needs no CANN: pip install .")
endif()
if("${PROJECT_SOURCE_DIR}${PROJECT_BINARY_DIR}" MATCHES "[][ \t'\"$&;()<>|#%:*?`\\]")
  message(FATAL_ERROR "CANN's build hands paths to make and the shell unquoted. Move '${PROJECT_SOURCE_DIR}' and "
                      "'${PROJECT_BINARY_DIR}' to paths without spaces, quotes or other special characters.")
endif()

# Only some releases of the generator accept int32 for inputs such as axes. Those list the type in an error message.
file(STRINGS "${ASCEND_CANN_PACKAGE_PATH}/tools/opbuild/op_build" takes_int32 LIMIT_COUNT 1
     REGEX "int64, uint64, int32")
string(COMPARE NOTEQUAL "${takes_int32}" "" takes_int32)
option(ASCEND_REDUCE_INT32_INPUTS "Register axes and k as int32 too" ${takes_int32})

set(definitions)
if(NOT ASCEND_REDUCE_OVERRIDE)
  list(APPEND definitions -DASCEND_REDUCE_SUFFIX=Custom)
endif()
if(ASCEND_REDUCE_INT32_INPUTS)
  list(APPEND definitions -DASCEND_REDUCE_INT32_INPUTS)
elseif(ASCEND_REDUCE_OVERRIDE)
  message(WARNING "Only int64 axes are registered, while graphs from TensorFlow and ONNX usually have int32. "
                  "CANN 9.1 takes both.")
endif()

# CANN applies a target of this name to each library of the package. Python reaches the ACL runtime through
# libcust_opapi.so, so the linker must keep that dependency even if the generated code does not use it.
add_library(cust_intf_pub INTERFACE)
target_compile_options(cust_intf_pub INTERFACE ${definitions})
target_link_options(cust_intf_pub INTERFACE LINKER:--no-as-needed)

set(package ascend_reduce) # the folder under vendors/
npu_op_package(${package} TYPE RUN CONFIG INSTALL_PATH ${PROJECT_BINARY_DIR})

# CANN generates its own prototypes from the definitions, so no source includes op_proto/*/prototype.h here.
file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS op_host/*.cpp op_proto/*.cpp)

# CANN's generator runs now. It does not delete the files that it wrote earlier for other type names.
file(GLOB stale ${ASCEND_AUTOGEN_PATH}/aclnn_*)
file(REMOVE ${stale} ${ASCEND_AUTOGEN_PATH}/copy_kernel_src.timestamp)
npu_op_code_gen(SRC ${host_sources} PACKAGE ${package} OUT_DIR ${ASCEND_AUTOGEN_PATH} COMPILE_OPTIONS ${definitions})
file(GLOB aclnn_sources ${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp)

npu_op_library(cust_optiling TILING ${host_sources})
npu_op_library(cust_opapi ACLNN ${aclnn_sources})
npu_op_library(cust_op_proto GRAPH ${host_sources} ${ASCEND_AUTOGEN_PATH}/op_proto.cc)
npu_op_package_add(${package} LIBRARY cust_optiling cust_opapi cust_op_proto)

# With no list of kernel sources, all of op_kernel/ is packaged, which ATC needs to compile the entries.
if(NOT ASCEND_REDUCE_AUTO_SYNC)
  npu_op_kernel_options(ascend_reduce_kernels ALL OPTIONS --cce-auto-sync=off)
endif()
npu_op_kernel_library(ascend_reduce_kernels SRC_BASE ${PROJECT_SOURCE_DIR}/op_kernel TILING_LIBRARY cust_optiling)
npu_op_package_add(${package} LIBRARY ascend_reduce_kernels)
