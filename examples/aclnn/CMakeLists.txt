# Builds against whatever ASCEND_HOME_PATH names: CANN, or the simulator. See docs/deploy.md.
cmake_minimum_required(VERSION 3.18)
project(aclnn_example LANGUAGES CXX)

set(cann "$ENV{ASCEND_HOME_PATH}")
string(REPLACE ":" ";" packages "$ENV{ASCEND_CUSTOM_OPP_PATH}")
find_path(op_api include/aclnn_arg_top_k_custom.h PATHS ${packages} "${cann}/opp/vendors/ascend_reduce"
          PATH_SUFFIXES op_api NO_DEFAULT_PATH REQUIRED)
find_library(acl NAMES ascendcl ascend_sim_acl PATHS "${cann}/lib64" "${cann}/lib" NO_DEFAULT_PATH REQUIRED)
find_library(aclnn NAMES nnopbase ascend_sim_acl PATHS "${cann}/lib64" "${cann}/lib" NO_DEFAULT_PATH REQUIRED)

add_executable(aclnn_example main.cpp)
target_compile_features(aclnn_example PRIVATE cxx_std_17)
target_include_directories(aclnn_example PRIVATE "${cann}/include" "${op_api}/include")
target_link_libraries(aclnn_example PRIVATE "${op_api}/lib/libcust_opapi.so" "${aclnn}" "${acl}")
