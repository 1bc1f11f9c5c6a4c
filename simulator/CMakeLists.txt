# The simulator: one shared library, which our operators and users' kernels link to.

find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS arch/*.cpp checker/*.cpp executor/*.cpp guard/*.cpp host/*.cpp
     instructions/*.cpp machine/*.cpp state/*.cpp support/*.cpp timing/*.cpp)
file(GLOB routines CONFIGURE_DEPENDS executor/simd/*.cpp)
list(REMOVE_ITEM sources ${routines})
add_library(ascend_sim SHARED ${sources})
target_include_directories(ascend_sim PUBLIC include PRIVATE .)
target_link_libraries(ascend_sim PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(acl)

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
