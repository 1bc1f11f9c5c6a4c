// Sizes the tiles of one pass of a reduction, once its strategy is chosen.
#pragma once

#include "../../../op_kernel/reduce/tiling.h"
#include "../sizing.h"

namespace ascend_reduce {

struct PassSetting {
  ElementLayout element;
  uint32_t ubBytes;       // what the kernel may allocate
  uint64_t keptOuter;     // the product of the kept axes before the pass's groups
  uint64_t reducedOuter;  // and of the reduced ones
  uint32_t cores;
  bool split;          // whether cores may share a task
  uint32_t tileBytes;  // the most that is useful
};

// The fewest items of `length` elements that make a multiple of `unit`, which is a power of two.
inline uint64_t ItemsToAlign(uint64_t length, uint64_t unit) { return unit / std::min(unit, length & (~length + 1)); }

// Completes a pass of which the strategy and the shape are set.
void SizePass(const PassSetting& setting, ReducePass* pass);

}  // namespace ascend_reduce
