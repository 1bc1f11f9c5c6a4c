// Replays the logs of all blocks at the same time, as the chip would run them.
#pragma once

#include <vector>

#include "ascend_sim/profiler.h"
#include "timing/log.h"

namespace ascend_sim::timing {

// Fills in the profile's times, cores and memory. Its lines must be there already. `trace` may be null.
void Replay(const LaunchLog& log, LaunchProfile& profile, std::vector<TraceSlice>* trace);

}  // namespace ascend_sim::timing
