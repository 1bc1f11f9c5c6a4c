# The Python module. Every file in python/binding adds its own part; see module.h there.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 3 CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS python/binding/*.cpp)
pybind11_add_module(_core NO_EXTRAS ${binding_sources})
target_link_libraries(_core PRIVATE ascend_reduce_ops)
set_target_properties(_core PROPERTIES INSTALL_RPATH "${ORIGIN}/lib")
install(TARGETS _core LIBRARY DESTINATION ${PACKAGE_DIR})
