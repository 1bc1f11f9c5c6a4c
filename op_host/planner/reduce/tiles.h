// Sizes the tiles of one pass of a reduction, once its method is chosen.
#pragma once

#include "../../../op_kernel/reduce/scratch.h"
#include "../sizing.h"

namespace ascend_reduce {
namespace reduce {

struct PassSetting {
  ElementInfo info;
  Chip chip;              // It has the cores that the pass should use.
  uint64_t keptOuter;     // This is the product of the kept axes before the pass's own.
  uint64_t reducedOuter;  // This is the product of the reduced ones.
  uint32_t stripCapacity;
  bool splitsTasks;    // Several cores may share a task.
  uint32_t tileBytes;  // A larger tile is of no use.
};

// The fewest elements that are whole blocks both as they are stored and as lanes.
inline uint32_t AlignmentOf(ElementInfo info) { return kBlockBytes / ScalarMin(info.bytes, info.LaneBytes()); }

// Whether the unified buffer has room to transpose rows of a whole repeat of 64-bit keys, and for the prefilter.
inline bool IsRoomy(const Chip& chip) { return UsableUbBytes(chip) >= 96 * 1024; }

constexpr uint32_t kShortBurstBytes = 256;  // Below this, the least cost of a burst outweighs its bytes.

// The most elements in a strip for which the buffers of both methods by strips always fit.
uint32_t StripCapacity(ElementInfo info, const Chip& chip);

// Completes a pass whose method and shape are set.
ReducePass WithTiles(const PassSetting& setting, const ReducePass& pass);

}  // namespace reduce
}  // namespace ascend_reduce
