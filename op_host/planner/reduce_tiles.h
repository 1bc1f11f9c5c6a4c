// Sizes the tiles and buffers of one pass of a reduction, once its strategy is chosen.
#pragma once

#include "../../op_kernel/reduce_tiling.h"
#include "sizing.h"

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

// The fewest elements that are whole blocks both as they are stored and as lanes.
inline uint32_t AlignmentOf(const ElementLayout& element) {
  return kBlockBytes / std::min(element.bytes, element.laneBytes);
}

// The fewest items of `length` elements that make a multiple of `unit`, which is a power of two.
inline uint64_t ItemsToAlign(uint64_t length, uint64_t unit) { return unit / std::min(unit, length & (~length + 1)); }

// The most elements in a strip, for which the buffers of either strip strategy always fit.
uint32_t StripCapacity(const ElementLayout& element, uint32_t ubBytes);

// Completes a pass of which the strategy and the shape are set.
void SizePass(const PassSetting& setting, ReducePass* pass);

// What the kernel allocates for a pass.
uint32_t UbBytes(const ElementLayout& element, const ReducePass& pass);

}  // namespace ascend_reduce
