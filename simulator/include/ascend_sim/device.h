// The simulated ACL runtime's side door, for code that launches kernels on its memory. Link with ascend_sim_acl.
#pragma once

#include <optional>
#include <string>

#include "acl/acl.h"
#include "ascend_sim/launch.h"

namespace ascend_sim {

// How this process's launches run. They assume the compiler's auto-sync, as the vendor's projects do. Change it only
// while nothing is being launched.
ASCEND_SIM_API Options& DeviceOptions();

// The live allocation that holds `address`. Its role is kWorkspace if nothing has written it yet. From now on it
// counts as written, since the caller may launch on it.
ASCEND_SIM_API std::optional<Allocation> FindDeviceMemory(const void* address);

// True for the default stream, which is null, and for one that was created and not yet destroyed.
ASCEND_SIM_API bool IsStream(aclrtStream stream);

// Set it to have every failed call say why on the standard error, since many programs ignore the status.
ASCEND_SIM_API bool& PrintsErrors();

// Keeps `message` for aclGetRecentErrMsg and returns `error`.
ASCEND_SIM_API aclError FailWith(aclError error, const std::string& message);

}  // namespace ascend_sim
