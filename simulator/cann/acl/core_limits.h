// The limits that a program can put on the number of cores that operators use.
#pragma once

#include "ascend_sim/launch.h"

namespace ascend_sim {

// Returns the chip as a tiling function on this thread must see it.
Chip LimitedChip();

}  // namespace ascend_sim
