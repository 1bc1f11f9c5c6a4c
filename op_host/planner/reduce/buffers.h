// Lays out a core's buffer for one pass of a reduction.
#pragma once

#include "../../../op_kernel/reduce/tiling.h"
#include "../sizing.h"

namespace ascend_reduce {

// The lanes that a pass needs in each buffer.
struct Needs {
  uint64_t tile;
  uint64_t best;
  uint64_t result;
  uint64_t work;
  uint64_t spare;
  uint64_t folded;  // for 64-bit types, the largest result of a fold that is neither `best` nor `result`
};

// The room that Fold may need for `groups` runs.
uint64_t FoldSpare(const ElementLayout& element, uint64_t groups, uint64_t length, uint64_t period);

// For a pass by rows whose tiles span `tileLanes`: of a type of up to 32 bits, and of a 64-bit type.
Needs RowNeeds(const ElementLayout& element, const ReducePass& pass, uint64_t tileLanes);
Needs WordRowNeeds(const ReducePass& pass, uint64_t tileLanes);

ReduceBuffers LayOut(const ElementLayout& element, const ReducePass& pass, const Needs& needs);

// The fewest elements that are whole blocks both as they are stored and as lanes.
inline uint32_t AlignmentOf(const ElementLayout& element) {
  return kBlockBytes / std::min(element.bytes, element.laneBytes);
}

// The most elements in a strip, for which the buffers of either strip strategy always fit.
uint32_t StripCapacity(const ElementLayout& element, uint32_t ubBytes);

// What the kernel allocates for a pass.
uint32_t UbBytes(const ElementLayout& element, const ReducePass& pass);

}  // namespace ascend_reduce
