// Runs the libraries that are built from users' source.
#pragma once

#include <functional>

#include "ascend_sim/loaded_operator.h"
#include "settings.h"

namespace ascend_reduce::binding {

// Calls run(options) without the GIL. A crash of the kernel becomes a fault, and what it prints goes to sys.stdout.
void RunUsersKernel(const Settings& settings, bool autoSync,
                    const std::function<void(const ascend_sim::Options&)>& run);

}  // namespace ascend_reduce::binding
