# The ACL runtime has CANN's own symbol names, so it is a library apart. Only programs that ask for it load it.

file(GLOB acl_sources CONFIGURE_DEPENDS *.cpp)
add_library(ascend_sim_acl SHARED ${acl_sources})
target_include_directories(ascend_sim_acl PRIVATE ..)
target_link_libraries(ascend_sim_acl PUBLIC ascend_sim)
install(TARGETS ascend_sim_acl LIBRARY DESTINATION ${PACKAGE_DIR}/lib)
