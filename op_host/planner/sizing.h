// The arithmetic that all planners share: sizes of types, tiles and core counts.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "../../op_kernel/common/shared/hardware.h"
#include "graph/types.h"
#include "plan.h"
#include "tuning.h"

namespace ascend_reduce {

inline uint64_t CeilDiv(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }
inline uint64_t RoundUp(uint64_t value, uint64_t unit) { return CeilDiv(value, unit) * unit; }
inline uint64_t RoundDown(uint64_t value, uint64_t unit) { return value - value % unit; }

// The smallest odd multiple of `unit` that holds `value`. As a pitch in blocks, it spreads rows over all banks.
inline uint64_t RoundUpToOdd(uint64_t value, uint64_t unit) { return (CeilDiv(value, unit) | 1U) * unit; }

// The size of the most even pieces, each a multiple of `unit` and at most `limit`, that `total` can be cut into.
// `limit` is at least `unit`.
inline uint64_t EvenPiece(uint64_t total, uint64_t limit, uint64_t unit = 1) {
  return RoundUp(CeilDiv(total, CeilDiv(total, RoundDown(limit, unit))), unit);
}

// How the kernels hold a type; the host's view of op_kernel/common/element.h.
struct ElementLayout {
  uint32_t bytes;
  uint32_t laneBytes;
  uint32_t planes;  // 2 for the 64-bit types
  bool native;      // the vector unit compares the elements as they are
  bool floatLanes;
};

// `type` is one of the 13 that the operators take.
inline ElementLayout LayoutOf(ge::DataType type) {
  switch (type) {
    case ge::DT_FLOAT16:
      return {2, 2, 1, true, true};
    case ge::DT_FLOAT:
      return {4, 4, 1, true, true};
    case ge::DT_BF16:
      return {2, 4, 1, false, true};
    case ge::DT_INT16:
    case ge::DT_UINT16:
      return {2, 2, 1, type == ge::DT_INT16, false};
    case ge::DT_INT32:
    case ge::DT_UINT32:
      return {4, 4, 1, type == ge::DT_INT32, false};
    case ge::DT_INT64:
    case ge::DT_UINT64:
    case ge::DT_DOUBLE:
      return {8, 4, 2, false, false};
    default:
      return {1, 2, 1, false, true};
  }
}

// What a kernel may allocate.
inline uint32_t UsableUbBytes(const Chip& chip) {
  return static_cast<uint32_t>(RoundDown(chip.ubBytes - tuning::kLibraryUbBytes, kBlockBytes));
}

// The cycles that one core would need for `bytes` of input at `vectorCycles` for each 256 of them. Copies and vector
// work overlap, so the slower decides.
inline double WorkCycles(double bytes, double vectorCycles) {
  return bytes * std::max(1 / tuning::kCoreBytesPerCycle, vectorCycles / kRepeatBytes);
}

// The cycles from the first core's start until `cores` cores have shared `work` cycles.
inline double SharedCycles(double work, uint64_t cores) {
  return tuning::kCoreStartCycles * static_cast<double>(cores) + work / static_cast<double>(cores);
}

// The number of cores that makes SharedCycles least, so that small inputs start few.
inline uint32_t CoresFor(const Chip& chip, double work) {
  const double best = std::sqrt(work / tuning::kCoreStartCycles) + 0.5;
  return static_cast<uint32_t>(std::max(1.0, std::min(best, static_cast<double>(chip.cores))));
}

// Whether to split the reduced axis and exchange partial results, when otherwise only `tasks` cores would have work.
inline bool WorthSplitting(const Chip& chip, double work, uint64_t tasks) {
  const uint32_t cores = CoresFor(chip, work);
  return tasks < cores && SharedCycles(work, cores) + tuning::kExchangeCycles < SharedCycles(work, tasks);
}

}  // namespace ascend_reduce
