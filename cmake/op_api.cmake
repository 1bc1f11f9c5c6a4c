# The aclnn calls on the simulated runtime, named and laid out as an installed package is, so that the same programs
# and the same loader work with either.

add_library(cust_opapi SHARED op_api/entry_points.cpp)
target_include_directories(cust_opapi PUBLIC op_api/include)
target_link_libraries(cust_opapi PRIVATE ascend_sim_acl ascend_reduce_ops)
if(NOT APPLE) # no symbol of the operators' library is used: it registers them as it loads
  target_link_options(cust_opapi PRIVATE LINKER:--no-as-needed)
endif()
set_target_properties(cust_opapi PROPERTIES SUFFIX .so INSTALL_RPATH "${ORIGIN}/../../../../../lib")

set(op_api ${PACKAGE_DIR}/opp/vendors/ascend_reduce/op_api)
install(TARGETS cust_opapi LIBRARY DESTINATION ${op_api}/lib)
install(DIRECTORY op_api/include DESTINATION ${op_api})

# CANN uses only the packages that this file lists.
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/config.ini" CONTENT "load_priority=ascend_reduce\n")
install(FILES "${PROJECT_BINARY_DIR}/config.ini" DESTINATION ${PACKAGE_DIR}/opp/vendors)
