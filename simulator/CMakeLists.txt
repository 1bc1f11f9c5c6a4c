# The simulator: one shared library, which our operators and users' kernels link to.

find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ascend_sim SHARED ${sources})
target_include_directories(ascend_sim PUBLIC include PRIVATE .)
target_link_libraries(ascend_sim PRIVATE Threads::Threads)
