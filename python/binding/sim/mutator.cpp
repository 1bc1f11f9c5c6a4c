// Gives Python the mutator, with which a test hides one synchronisation of a kernel from the simulator.
#include "ascend_sim/mutator.h"

#include <pybind11/stl.h>

#include "settings.h"

namespace ascend_reduce::binding {
namespace {

using ascend_sim::Mutant;
using ascend_sim::Mutator;
using Fields = std::tuple<std::string, uint32_t, std::string>;

std::unique_ptr<Mutator> MakeMutator(const std::optional<Fields>& hidden) {
  if (!hidden) return std::make_unique<Mutator>();
  const auto& [file, line, what] = *hidden;
  return std::make_unique<Mutator>(Mutant{file, line, what});
}

std::vector<Fields> Reached(const Mutator& mutator) {
  std::vector<Fields> reached;
  for (const Mutant& mutant : mutator.Reached()) reached.emplace_back(mutant.file, mutant.line, mutant.what);
  return reached;
}

}  // namespace

void BindMutator(py::module_& module) {
  py::class_<Mutator>(module, "Mutator")
      .def(py::init(&MakeMutator), py::arg("hidden"))
      .def(
          "attach", [](Mutator& mutator, Settings& settings) { settings.options.mutator = &mutator; },
          py::arg("settings"), py::keep_alive<2, 1>())
      .def("reached", &Reached);
}

}  // namespace ascend_reduce::binding
