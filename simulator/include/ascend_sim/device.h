// The settings of the simulated ACL runtime. Link with ascend_sim_acl.
#pragma once

#include "ascend_sim/launch.h"

namespace ascend_sim {

// How this process's launches run. They assume the compiler's auto-sync, as the vendor's projects do. Change it only
// while nothing is being launched.
ASCEND_SIM_API Options& DeviceOptions();

}  // namespace ascend_sim
