// Libraries built from users' source.
#pragma once

#include <filesystem>
#include <functional>

#include "ascend_sim/entry_description.h"
#include "settings.h"

namespace ascend_reduce::binding {

// Loads a library for good, since fault reports and profiles point into it, and finds one of its functions.
void* LoadSymbol(const std::filesystem::path& library, const char* name);

ascend_sim::Entry LoadEntry(const std::filesystem::path& library);

// Calls run(options) as any launch of a user's kernel is made: guarded, without the GIL, with what the kernel prints
// going to sys.stdout.
void RunUsersKernel(const Settings& settings, bool autoSync,
                    const std::function<void(const ascend_sim::Options&)>& run);

}  // namespace ascend_reduce::binding
