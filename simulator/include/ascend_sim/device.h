// The settings of the simulated ACL runtime. Link with ascend_sim_acl.
#pragma once

#include "ascend_sim/launch.h"

namespace ascend_sim {

// Returns the options for this process's launches. By default they assume the compiler's auto-sync, as the vendor's
// projects do. Change them only while no launch is running.
ASCEND_SIM_API Options& DeviceOptions();

}  // namespace ascend_sim
