# The aclnn functions on the simulated runtime. The files have the same names and folders as in a package that CANN has
# built, so the same programs and the same loader work with both. op_api/include has copies of the headers to read.

add_library(cust_opapi SHARED "${GENERATED_DIR}/aclnn.cpp")
add_dependencies(cust_opapi generated_sources)
target_include_directories(cust_opapi PUBLIC "${GENERATED_DIR}/include")
target_link_libraries(cust_opapi PRIVATE ascend_sim_acl ascend_reduce_ops)
# No symbol of the operators' library is used, but loading it registers them. So the linker must not drop it.
if(NOT APPLE)
  target_link_options(cust_opapi PRIVATE LINKER:--no-as-needed)
endif()
set_target_properties(cust_opapi PROPERTIES SUFFIX .so INSTALL_RPATH "${ORIGIN}/../../../../../lib")

set(op_api ${PACKAGE_DIR}/opp/vendors/ascend_reduce/op_api)
install(TARGETS cust_opapi LIBRARY DESTINATION ${op_api}/lib)
list(JOIN ENTRY_NAMES "|" current_entries) # An old build folder may still have the header of a removed operator.
install(DIRECTORY "${GENERATED_DIR}/include" DESTINATION ${op_api} FILES_MATCHING REGEX "/aclnn_(${current_entries})[.]h$")

# CANN uses only the packages that this file lists.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/config.ini" CONTENT "load_priority=ascend_reduce\n")
install(FILES "${PROJECT_BINARY_DIR}/config.ini" DESTINATION ${PACKAGE_DIR}/opp/vendors)
