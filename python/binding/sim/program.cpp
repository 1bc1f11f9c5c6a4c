// Runs a user's whole program, for `ascend-reduce exec`.
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "ascend_sim/operator.h"
#include "library.h"

namespace ascend_reduce::binding {
namespace {

// This does not return. The program ends this process, and `finish` runs just before that.
void RunProgram(const std::filesystem::path& library, const Settings& settings, bool autoSync, int faultDescriptor,
                std::vector<std::string> arguments, const py::function& finish) {
  ascend_sim::Options options = settings.options;
  options.autoSync = autoSync;
  options.interrupted = nullptr;
  options.warn = nullptr;
  ascend_sim::CurrentPlatform() = ascend_sim::PlatformOf(options.chip);
  static const py::handle kFinish = py::function(finish).release();
  // The GIL is released before the program is loaded, because loading already runs some of its code.
  const py::gil_scoped_release released;
  reinterpret_cast<void (*)(const ascend_sim::Options*, int)>(ascend_sim::LoadSymbol(library, "AscendSimConfigure"))(
      &options, faultDescriptor);
  const auto main = reinterpret_cast<int (*)(int, char**)>(ascend_sim::LoadSymbol(library, "AscendSimMain"));
  std::atexit([] {
    std::fflush(nullptr);
    const py::gil_scoped_acquire held;
    kFinish();
  });
  std::vector<char*> argv(arguments.size() + 1);
  std::transform(arguments.begin(), arguments.end(), argv.begin(), [](std::string& text) { return text.data(); });
  std::exit(main(static_cast<int>(arguments.size()), argv.data()));
}

}  // namespace

void BindProgram(py::module_& module) { module.def("run_program", RunProgram); }

}  // namespace ascend_reduce::binding
