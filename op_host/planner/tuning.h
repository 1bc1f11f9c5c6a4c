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

}  // namespace tuning
}  // namespace ascend_reduce
