#include "settings.h"

#include <pybind11/stl.h>

#include <algorithm>
#include <string>

#include "convert.h"

namespace ascend_reduce::binding {
namespace {

constexpr int64_t kMaxThreads = 1024;
constexpr int64_t kMinUbBytes = 16 * 1024;  // the smallest unified buffer that ar.config simulates

uint32_t IntegerInRange(const char* name, const py::handle& value, int64_t min, int64_t max, uint32_t ifNone) {
  if (value.is_none()) return ifNone;
  const int64_t number = ToInteger(name, value);
  if (number < min || number > max) {
    throw py::value_error(std::string(name) + " is " + std::to_string(number) + ", but must be in [" +
                          std::to_string(min) + ", " + std::to_string(max) + "], or None");
  }
  return static_cast<uint32_t>(number);
}

bool SignalHandlerRaised() {
  const py::gil_scoped_acquire held;
  return PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0;
}

// If Python turns the warning into an exception, it stays set, and WithoutGil raises it.
void GiveWarning(const ascend_sim::Fault& warning) {
  const py::gil_scoped_acquire held;
  if (PyErr_Occurred() != nullptr) return;
  try {
    py::module_::import("ascend_reduce.errors")
        .attr("warn")(ToText(warning.what()), Name(warning.kind), ToText(warning.file.c_str()), warning.line,
                      warning.count);
  } catch (py::error_already_set& error) {
    error.restore();
  }
}

ascend_sim::FastPaths AllFastPathsExcept(const std::vector<std::string>& disabled) {
  ascend_sim::FastPaths paths;
  for (const std::string& name : disabled) {
    const auto* const end = std::end(ascend_sim::kFastPathSwitches);
    const auto* found = std::find_if(std::begin(ascend_sim::kFastPathSwitches), end,
                                     [&](const auto& row) { return row.first == name; });
    if (found == end) throw py::value_error("the simulator has no fast path named '" + name + "'");
    paths.*found->second = false;
  }
  return paths;
}

Settings MakeSettings(const py::handle& soc, const py::handle& check, const py::handle& threads,
                      const py::handle& cores, const py::handle& ubBytes, const std::vector<py::bytes>& ignore,
                      const std::vector<std::string>& disabledFastPaths) {
  Settings settings;
  ascend_sim::Options& options = settings.options;
  ascend_sim::Chip& chip = options.chip;
  chip = ascend_sim::FindChip(py::str(soc).attr("encode")("utf-8", "replace").cast<std::string>());
  chip.cores = IntegerInRange("cores", cores, 1, chip.cores, chip.cores);
  chip.ubBytes = IntegerInRange("ub_bytes", ubBytes, kMinUbBytes, chip.ubBytes, chip.ubBytes);
  chip.ubBytes -= chip.ubBytes % ascend_sim::kBlockBytes;
  options.check = ToFlag("check", check);
  options.threads = IntegerInRange("threads", threads, 1, kMaxThreads, 0);
  options.fastPaths = AllFastPathsExcept(disabledFastPaths);
  for (const py::bytes& rule : ignore) options.ignore.push_back(ascend_sim::ParseIgnoreRule(rule));
  options.warn = GiveWarning;
  options.interrupted = SignalHandlerRaised;
  return settings;
}

}  // namespace

void BindSettings(py::module_& module) {
  py::class_<Settings>(module, "Settings")
      .def(py::init(&MakeSettings), py::arg("soc"), py::arg("check"), py::arg("threads"), py::arg("cores"),
           py::arg("ub_bytes"), py::arg("ignore"), py::arg("disabled_fast_paths"))
      .def_readwrite("device", &Settings::device);
  module.def("chips", [] {
    std::vector<std::string> names;
    for (const ascend_sim::Chip& chip : ascend_sim::Chips()) names.emplace_back(chip.name);
    return names;
  });
  module.def("fast_paths", [] {
    std::vector<std::string> names;
    for (const auto& [name, member] : ascend_sim::kFastPathSwitches) names.emplace_back(name);
    return names;
  });
  module.attr("MAX_BLOCK_DIM") = ascend_sim::kMaxBlockDim;
  module.def("instruction_sets", &ascend_sim::InstructionSets);
  module.def("use_instruction_set", &ascend_sim::UseInstructionSet, py::arg("name"));
}

}  // namespace ascend_reduce::binding
