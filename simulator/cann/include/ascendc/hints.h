// Calls and macros that change no result: hints for CANN's compiler, and marks for its profiler.
#pragma once

#include "ascendc/debug.h"

#define PRELOAD(length)
#define ENABLE_DETERMINISTIC()
#define REGISTER_NONE_TILING
#define TRACE_START(id)
#define TRACE_STOP(id)
#define KERNEL_LOG(level, ...)

namespace AscendC {

inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
inline void PrintTimeStamp(uint32_t /*label*/) {}
inline void SetSysWorkspaceForce(GM_ADDR /*workspace*/) {}
template <int count = 1>
void Nop() {}
// It keeps the compiler from moving memory accesses.
inline void Barrier() {}

}  // namespace AscendC
