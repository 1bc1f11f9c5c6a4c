# The ACL runtime has CANN's own symbol names, so it is a library apart. Only programs that ask for it load it.

file(GLOB acl_sources CONFIGURE_DEPENDS *.cpp)
add_library(ascend_sim_acl SHARED ${acl_sources})
target_include_directories(ascend_sim_acl PRIVATE ..)
target_link_libraries(ascend_sim_acl PUBLIC ascend_sim)
install(TARGETS ascend_sim_acl LIBRARY DESTINATION ${PACKAGE_DIR}/lib)

# For find_package(AscendReduce).
include(CMakePackageConfigHelpers)
install(FILES AscendReduceConfig.cmake DESTINATION ${PACKAGE_DIR}/cmake)
if(SKBUILD_PROJECT_VERSION)
  write_basic_package_version_file(AscendReduceConfigVersion.cmake VERSION ${SKBUILD_PROJECT_VERSION}
                                   COMPATIBILITY SameMinorVersion)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/AscendReduceConfigVersion.cmake" DESTINATION ${PACKAGE_DIR}/cmake)
endif()
