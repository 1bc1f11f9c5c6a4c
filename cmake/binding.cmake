# The Python module. python/binding/module.h lists its parts.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 3 CONFIG REQUIRED)

file(GLOB_RECURSE binding_sources CONFIGURE_DEPENDS python/binding/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_compile_options(_core PRIVATE ${HOST_TUNING})
target_link_libraries(_core PRIVATE ascend_reduce_ops)
set_source_files_properties(python/binding/module.cpp PROPERTIES COMPILE_DEFINITIONS
                            "ASCEND_REDUCE_VERSION=\"${SKBUILD_PROJECT_VERSION_FULL}\"")
set_target_properties(_core PROPERTIES INSTALL_RPATH "${ORIGIN}/lib")
install(TARGETS _core LIBRARY DESTINATION ${PACKAGE_DIR})
