// Turns a crash or an endless loop in a user's host code into an exception, so that the process survives.
#pragma once

#include <functional>
#include <string>

#include "ascend_sim/api.h"

namespace ascend_sim {

// Runs code such as a tiling function. If it crashes, lets an exception escape, calls exit or runs for many seconds,
// this throws std::runtime_error. The message starts with `what`, and names the source line.
ASCEND_SIM_API void RunHostCode(const std::string& what, const std::function<void()>& code);

}  // namespace ascend_sim
