// Lets each file in this folder add its own part of ascend_reduce._core:
//
//   void Bind(py::module_& module) { module.def(...); }
//   const bool kBound = AddToModule(Bind);
//
// Whatever is added must also be declared in _core.pyi.
#pragma once

#include <pybind11/pybind11.h>

namespace ascend_reduce::binding {

namespace py = pybind11;

// Returns true, so that it can initialise a static variable.
bool AddToModule(void (*bind)(py::module_&));

}  // namespace ascend_reduce::binding
