# The simulator: one shared library, which our operators and users' kernels link to, and one more for the ACL runtime.

find_package(Threads REQUIRED)

# The four folders of public headers are installed into one, so users need only one include path.
add_library(ascend_sim_headers INTERFACE)
foreach(folder include cann/include cann/api preludes)
  target_include_directories(ascend_sim_headers INTERFACE ${folder})
  install(DIRECTORY ${folder}/ DESTINATION ${PACKAGE_DIR}/include)
endforeach()
include(cann/header_aliases.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS arch/*.cpp cann/op_runtime/*.cpp checker/*.cpp executor/*.cpp guard/*.cpp
     instructions/*.cpp machine/*.cpp state/*.cpp support/*.cpp timing/*.cpp)
file(GLOB routines CONFIGURE_DEPENDS executor/simd/*.cpp)
list(REMOVE_ITEM sources ${routines})
add_library(ascend_sim SHARED ${sources})
target_include_directories(ascend_sim PRIVATE .)
# The library must use its own copies of templates, not those of a user's program, which call the hooks.
target_link_options(ascend_sim PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>")
target_link_libraries(ascend_sim PUBLIC ascend_sim_headers PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Fibers come from Boost.Context. pip supplies it for the build, as cmeel-boost, which puts Boost in the folder
# cmeel.prefix of site-packages. Its one small library is installed beside ours, so users need no Boost to run.
list(TRANSFORM CMAKE_PREFIX_PATH APPEND /cmeel.prefix OUTPUT_VARIABLE cmeel_prefixes)
find_package(Boost CONFIG REQUIRED COMPONENTS context PATHS ${cmeel_prefixes} NO_DEFAULT_PATH)
target_link_libraries(ascend_sim PRIVATE Boost::context)
install(FILES $<TARGET_FILE:Boost::context> DESTINATION ${PACKAGE_DIR}/lib)

# The ACL runtime has CANN's own symbol names, so it is a separate library. Only programs that ask for it load it.
file(GLOB acl_sources CONFIGURE_DEPENDS cann/acl/*.cpp cann/aclnn/*.cpp)
add_library(ascend_sim_acl SHARED ${acl_sources})
# Its files are small and include the same headers, so several are compiled together.
set_target_properties(ascend_sim_acl PROPERTIES UNITY_BUILD ${ASCEND_REDUCE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(ascend_sim_acl PRIVATE .)
target_link_libraries(ascend_sim_acl PUBLIC ascend_sim PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS ascend_sim ascend_sim_acl LIBRARY DESTINATION ${PACKAGE_DIR}/lib)

# The hooks are linked into each user's kernel. Their calls must be jumps, so that the simulator sees the kernel's frame.
add_library(ascend_sim_hooks STATIC hooks/hooks.cpp)
target_link_libraries(ascend_sim_hooks PRIVATE ascend_sim_headers)
target_compile_options(ascend_sim_hooks PRIVATE -O2 -fno-builtin -fno-sanitize=all -fomit-frame-pointer)
install(TARGETS ascend_sim_hooks ARCHIVE DESTINATION ${PACKAGE_DIR}/lib)
install(FILES hooks/options.txt DESTINATION ${PACKAGE_DIR}/lib RENAME hook_options.txt)

# These files serve find_package(AscendReduce).
include(CMakePackageConfigHelpers)
install(FILES AscendReduceConfig.cmake DESTINATION ${PACKAGE_DIR}/cmake)
if(SKBUILD_PROJECT_VERSION)
  write_basic_package_version_file(AscendReduceConfigVersion.cmake VERSION ${SKBUILD_PROJECT_VERSION}
                                   COMPATIBILITY SameMinorVersion)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/AscendReduceConfigVersion.cmake" DESTINATION ${PACKAGE_DIR}/cmake)
endif()

# The executor's routines are built once for each instruction set, and one set is chosen at run time.
function(add_instruction_set name)
  add_library(routines_${name} OBJECT ${routines})
  target_include_directories(routines_${name} PRIVATE include .)
  target_compile_definitions(routines_${name} PRIVATE ASCEND_SIM_SET=${name})
  # The chip rounds after a multiplication, so the compiler may not fuse it with an addition.
  target_compile_options(routines_${name} PRIVATE -ffp-contract=off -fno-math-errno -Wno-psabi ${ARGN})
  set_target_properties(routines_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(ascend_sim PRIVATE routines_${name})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(ascend_sim PRIVATE -mpopcnt ${HOST_TUNING})
  add_instruction_set(sse2)
  add_instruction_set(avx2 -mavx2 -mbmi2 -mf16c)
  add_instruction_set(avx512 -mavx512bw -mavx512dq -mavx512vl -mavx512vbmi -mavx512vbmi2 -mbmi2 -mf16c)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_instruction_set(neon)
else()
  message(FATAL_ERROR "The simulator runs on x86-64 and 64-bit Arm, not on ${CMAKE_SYSTEM_PROCESSOR}.")
endif()
