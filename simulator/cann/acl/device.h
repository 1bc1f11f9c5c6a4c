#pragma once

#include <functional>

#include "ascend_sim/device.h"

namespace ascend_sim {

// Throws Refusal unless this is the number of the one device.
void RequireDevice(int32_t device);

// Throws Refusal unless this thread has chosen the device or a context.
void RequireContext();

// Calls `launch` with `options`, extended to end the kernel after the time that aclrtSetOpExecuteTimeOut has set.
// Throws Refusal if that time runs out.
void RunWithTimeout(Options options, const std::function<void(const Options&)>& launch);

}  // namespace ascend_sim
