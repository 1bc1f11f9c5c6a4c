// The parts of the module ascend_reduce._core. Whatever a part adds to the module must also be declared in _core.pyi.
#pragma once

#include <pybind11/pybind11.h>

namespace ascend_reduce::binding {

namespace py = pybind11;

// In sim/: the simulator, and users' kernels and operators. These files know none of this project's operators.
void BindDataTypes(py::module_& module);
void BindErrors(py::module_& module);
void BindSettings(py::module_& module);
void BindProfiler(py::module_& module);
void BindMutator(py::module_& module);
void BindKernel(py::module_& module);
void BindProgram(py::module_& module);
void BindRegistry(py::module_& module);
void BindUserOperator(py::module_& module);

// In ops/: this project's operators.
void BindFunctions(py::module_& module);
void BindLowering(py::module_& module);

}  // namespace ascend_reduce::binding
