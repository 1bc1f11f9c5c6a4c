// Loads users' kernels, and launches them.
#include "library.h"

#include <pybind11/numpy.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "ascend_sim/guard.h"

namespace ascend_reduce::binding {
namespace {

using ascend_sim::Entry;
using ascend_sim::Role;

struct Kernel {
  Entry entry;
  std::string name;
  uint64_t tilingKey;
  bool autoSync;

  py::list Parameters() const {
    py::list list;
    for (size_t i = 0; i < entry.count; ++i) {
      list.append(py::make_tuple(entry.parameters[i].isPointer, entry.parameters[i].kind, entry.parameters[i].bytes));
    }
    return list;
  }

  // For a pointer, the argument is the memory that it points to. For any other parameter, it is the value's bytes.
  // `outputs` has the positions of the arguments that start as garbage.
  void Launch(const Settings& settings, uint32_t blockDim, const std::vector<std::string>& names,
              const std::vector<std::optional<py::array>>& arguments, const std::vector<size_t>& outputs) const {
    if (arguments.size() != entry.count || names.size() != entry.count) throw py::type_error("wrong argument count");
    ascend_sim::Launch launch;
    std::vector<void*> pointers(entry.count);
    std::vector<const void*> values(entry.count);
    for (size_t i = 0; i < entry.count; ++i) {
      const std::optional<py::array>& array = arguments[i];
      pointers[i] = array ? const_cast<void*>(array->data()) : nullptr;
      values[i] = entry.parameters[i].isPointer ? static_cast<void*>(&pointers[i]) : pointers[i];
      if (!entry.parameters[i].isPointer || !array) continue;
      Role role = array->writeable() ? Role::kGeneral : Role::kInput;
      if (std::find(outputs.begin(), outputs.end(), i) != outputs.end()) role = Role::kOutput;
      launch.memory.push_back({names[i].c_str(), pointers[i], static_cast<size_t>(array->nbytes()), role});
      if (ascend_sim::IsWorkspaceName(names[i].c_str())) launch.workspace = pointers[i];
    }
    ascend_sim::MergeOverlaps(launch.memory);
    launch.name = name.c_str();
    launch.kernel = [&] { entry.call(values.data()); };
    launch.blockDim = blockDim;
    launch.tilingKey = tilingKey;
    RunUsersKernel(settings, autoSync, [&](const ascend_sim::Options& options) { Run(launch, options); });
  }
};

void WriteToStdout(const std::string& text) {
  if (text.empty()) return;
  py::print(py::bytes(text).attr("decode")("utf-8", "replace"), py::arg("end") = "");
}

}  // namespace

void BindKernel(py::module_& module) {
  py::class_<Kernel>(module, "Kernel")
      .def(py::init([](const std::filesystem::path& library, const std::string& name, uint64_t key, bool autoSync) {
        return Kernel{ascend_sim::LoadEntry(library), name, key, autoSync};
      }))
      .def("parameters", &Kernel::Parameters)
      .def("launch", &Kernel::Launch);
}

void RunUsersKernel(const Settings& settings, bool autoSync,
                    const std::function<void(const ascend_sim::Options&)>& run) {
  if (!settings.device.is_none())
    throw py::value_error("your own kernels run only on the simulator, with device=\"sim\"");
  std::string printed;
  ascend_sim::Options options = settings.options;
  options.autoSync = autoSync;
  options.usersKernel = true;
  options.printed = &printed;
  try {
    WithoutGil([&] {
      const ascend_sim::Guard guard;
      run(options);
    });
  } catch (...) {
    WriteToStdout(printed);
    throw;
  }
  WriteToStdout(printed);
}

}  // namespace ascend_reduce::binding
