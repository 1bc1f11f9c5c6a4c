// The settings of ar.config and ar.profile. settings.py makes a new object each time that a `with` block is entered.
#pragma once

#include "../module.h"
#include "ascend_sim/launch.h"

namespace ascend_reduce::binding {

struct Settings {
  ascend_sim::Options options;
  // This is None for the simulator. Otherwise it is called instead of the simulator, as device(type, inputs,
  // attributes, outputs). The arrays are C-contiguous, and the outputs are not empty.
  py::object device = py::none();
};

// Calls `launch` without the GIL. If a signal handler raises an exception meanwhile, as the one for Ctrl-C does, the
// caller gets that exception.
template <class Launch>
void WithoutGil(const Launch& launch) {
  try {
    const py::gil_scoped_release released;
    launch();
  } catch (const std::exception&) {
    if (PyErr_Occurred() == nullptr) throw;
  }
  if (PyErr_Occurred() != nullptr) throw py::error_already_set();
}

}  // namespace ascend_reduce::binding
