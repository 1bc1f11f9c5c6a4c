// Loads and runs the libraries that are built from users' source.
#pragma once

#include <filesystem>
#include <functional>

#include "ascend_sim/entry_description.h"
#include "settings.h"

namespace ascend_reduce::binding {

// Loads a library and finds one of its functions. The library is never unloaded, because fault reports and profiles
// point into it.
void* LoadSymbol(const std::filesystem::path& library, const char* name);

ascend_sim::Entry LoadEntry(const std::filesystem::path& library);

// Calls run(options) without the GIL. A crash of the kernel becomes a fault, and what it prints goes to sys.stdout.
void RunUsersKernel(const Settings& settings, bool autoSync,
                    const std::function<void(const ascend_sim::Options&)>& run);

}  // namespace ascend_reduce::binding
