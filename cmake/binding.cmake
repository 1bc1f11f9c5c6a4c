# The Python module. python/binding/module.h lists its parts.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 3 CONFIG REQUIRED)

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS python/binding/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
# Most of the time to compile one of these files goes into pybind11's headers, so several are compiled together.
set_target_properties(_core PROPERTIES UNITY_BUILD ${ASCEND_REDUCE_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE 8)
file(GLOB operator_sources python/binding/ops/operators/*.cpp) # These all use the same local names.
set_source_files_properties(${operator_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(_core PRIVATE ${HOST_TUNING})
target_link_libraries(_core PRIVATE ascend_reduce_ops)
set_source_files_properties(python/binding/module.cpp PROPERTIES COMPILE_DEFINITIONS
                            "ASCEND_REDUCE_VERSION=\"${SKBUILD_PROJECT_VERSION_FULL}\"")
set_target_properties(_core PROPERTIES INSTALL_RPATH "${ORIGIN}/lib")
install(TARGETS _core LIBRARY DESTINATION ${PACKAGE_DIR})
