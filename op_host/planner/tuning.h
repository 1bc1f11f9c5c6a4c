// Every threshold that the planners use. None was measured on a device by this project: each is derived from the
// published figures behind the simulator's timing model, or chosen by its estimates.
#pragma once

#include <cstdint>

namespace ascend_reduce {
namespace tuning {

// All operators.
constexpr uint32_t kLibraryUbBytes = 8192;  // the top of the buffer, which the vendor's Select uses
constexpr double kCoreStartCycles = 135;    // each further core starts 75 ns after the one before
constexpr double kCoreBytesPerCycle = 47;   // one core reads 85 GB/s from a cold cache
constexpr double kChipBytesPerCycle = 800;  // all cores together read 1.45 TB/s
constexpr double kBurstCycles = 8.5;        // the least that one burst of a copy costs
constexpr uint32_t kSectorBytes = 128;      // a burst shorter than a line fetches whole sectors
constexpr double kExchangeCycles = 4700;    // SyncAll (2 us, assumed), and the partial results' way out and back

// ReduceMax and ReduceMin.

// ArgMinMax.

// ArgTopK.
constexpr double kSortCycles = 0.5;        // Sort32, for each key
constexpr double kMergeCycles = 0.6;       // MrgSort, for each record
constexpr double kMergeCallCycles = 8;     // and for each call
constexpr double kGatherCycles = 0.19;     // for each lane
constexpr double kStepCycles = 35;         // from one instruction to the next that depends on it
constexpr double kHitCycles = 4;           // for an element that passes a scan's threshold, with its group
constexpr double kSplitPenalty = 1.1;      // the cost of SyncAll is a guess, so a further pass must gain this much
constexpr uint64_t kSmallestPool = 1024;   // a smaller one is cut back too often on ascending input
constexpr uint64_t kScanBatch = 1024;      // the most candidates that a scan examines at a time
constexpr uint64_t kWorkspaceBuffers = 4;  // a round's workspace, in units of all cores' buffers: it stays in the cache

}  // namespace tuning
}  // namespace ascend_reduce
