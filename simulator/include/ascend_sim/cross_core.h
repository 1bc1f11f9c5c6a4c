// The calls of the simulator's library that involve other cores, or the launch as a whole. They are like those of
// calls.h.
#pragma once

#include <cstdint>

#include "ascend_sim/basics.h"

namespace ascend_sim {

// `mode` is CrossCoreSetFlag's: 0 for all cores, 1 for the two vector cores of one AI core, and 2 for the cube core.
ASCEND_SIM_API void CrossCoreSet(uint32_t mode, Pipe pipe, int64_t flag, Site site);
ASCEND_SIM_API void CrossCoreWait(int64_t flag, Site site);

// Tests the tiling key for one branch of a kernel. It is a fault if the kernel then takes no branch.
ASCEND_SIM_API bool TilingKeyIs(uint64_t key, Site site = Site::Here());

}  // namespace ascend_sim
