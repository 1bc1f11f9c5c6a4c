// What the planner tells the kernel of ReduceMax and ReduceMin.
//
// The planner merges neighbouring axes, so that kept and reduced axes alternate. A pass sees its input as
// [outer axes..., kept, length, inner], and reduces `length` and every second outer axis. One position of `kept` is an
// *item*. A *task* makes one piece of the output. It reads the input in *steps*, and a tile is one step or several.
#pragma once

#include "../common/shared/tiling_field.h"

namespace ascend_reduce {

// How a tile lies in the unified buffer, and how it is reduced.
enum class ReduceMethod : uint8_t {
  kCopy,             // Nothing is reduced.
  kRows,             // `inner` is 1. Each item is a row that starts on a block, and is reduced horizontally.
  kPrefilteredRows,  // The same for long rows of 64-bit elements, which go to Int64Prefilter first.
  kPackedRows,       // Short rows of half or float are loaded as they lie, and told apart by masks.
  kColumns,          // Each run of `inner` elements starts on a block, and the runs are reduced vertically.
  kKeptStrips,       // Items are small or unaligned. 16 strips of whole items are transposed, which aligns them.
  kReducedStrips,    // The same with 16 strips of one long item, which are combined at the end.
};

struct ReduceBuffers {
  TILING_FIELD(DoubleBufferSize, input, "a tile of elements");
  TILING_FIELD(DoubleBufferSize, output, "the results of a task");
  TILING_FIELD(BufferSize, accumulator, "the best keys of a task so far");
  TILING_FIELD(BufferSize, prefilterOffsets, "the offset of each repeat of a row, for the prefilter");
  TILING_FIELD(BufferSize, scratch, "temporary results");
};

struct ReducePass {
  TILING_FIELD(uint64_t, kept, "the size of the kept axis that tiles cut");
  TILING_FIELD(uint64_t, length, "the size of the reduced axis that tiles cut");
  TILING_FIELD(uint64_t, inner, "the elements after that axis");
  TILING_FIELD(uint64_t, innerPitch, "the elements from one position of that axis to the next");
  TILING_FIELD(uint64_t, itemOutputs, "the outputs of one item: inner, or fewer if strips reduce axes within it");
  TILING_FIELD(uint64_t, tasks, "the pieces that the output is made in");
  TILING_FIELD(uint64_t, taskSteps, "the steps of a task");
  TILING_FIELD(uint32_t, taskItems, "the items of a task");
  TILING_FIELD(uint32_t, tileItems, "the items of a tile; fewer than a task's if they come a few at a time");
  TILING_FIELD(uint32_t, tileLength, "the positions of the reduced axis in a step");
  TILING_FIELD(uint32_t, tileInner, "the inner elements in a step");
  TILING_FIELD(uint32_t, tileSteps, "the steps in a tile; more than 1 only if a step is small");
  TILING_FIELD(uint32_t, tileLanes, "the lanes that instructions may read of a tile");
  TILING_FIELD(uint32_t, pitch, "the lanes from one row, run or strip of a tile to the next");
  TILING_FIELD(uint32_t, resultPitch, "the same among the results of a task");
  TILING_FIELD(uint32_t, stripItems, "the items in a kept strip, or the positions in a reduced strip");
  TILING_FIELD(uint32_t, accumulatorWidth, "the accumulator's lanes for each row or strip; 0 if a task is one tile");
  TILING_FIELD(uint32_t, wordRowLength, "rows of 64-bit keys are reduced to this length, and then transposed");
  TILING_FIELD(uint32_t, parts, "the cores that share the steps of a task");
  TILING_FIELD(uint32_t, cores, "the cores that have work");
  TILING_FIELD(ReduceMethod, method, "the position of the method in ReduceMethod");
  TILING_FIELD(uint8_t, axis, "where the reduced axis stands in sizes");
  TILING_FIELD(uint8_t, rank, "the entries of sizes that this pass uses");
  TILING_FIELD(ReduceBuffers, buffers, "");

  HOST_DEVICE bool IsByRows() const {
    return method == ReduceMethod::kRows || method == ReduceMethod::kPrefilteredRows;
  }
  HOST_DEVICE bool IsByStrips() const {
    return method == ReduceMethod::kKeptStrips || method == ReduceMethod::kReducedStrips;
  }
  HOST_DEVICE bool Accumulates() const { return accumulatorWidth > 0; }
};

constexpr uint32_t kMaxMergedRank = 27;
using MergedSizes = uint64_t[kMaxMergedRank];

struct ReduceTiling {
  TILING_FIELD(ReducePass, mainPass, "");
  TILING_FIELD(ReducePass, mergePass,
               "");  // It reduces the workspace, as [parts, outputs], if there are several parts.
  TILING_FIELD(uint64_t, partBytes, "the bytes of one part's results in the workspace");
  TILING_FIELD(MergedSizes, sizes, "the merged axes: kept, reduced, kept and so on, ending with a kept one");
};

// One step in the unified buffer: `rows` rows of `length` lanes, `pitch` apart. Each row has its own row of the
// accumulator. A row may include padding, which is only ever combined with padding.
struct StepShape {
  uint32_t rows;
  uint32_t length;
  uint32_t pitch;

  HOST_DEVICE uint32_t Lanes() const { return (rows - 1) * pitch + length; }
  // The steps of a tile lie this far apart, so together they are one row whose slices are laid out like the
  // accumulator.
  HOST_DEVICE uint32_t Span() const { return rows * pitch; }
  HOST_DEVICE uint32_t LanesOfSteps(uint32_t steps) const { return (steps - 1) * Span() + Lanes(); }
};

// The shape of a step of [items, length, inner] elements.
HOST_DEVICE StepShape ShapeOfStep(const ReducePass& pass, uint32_t items, uint32_t length, uint32_t inner) {
  const uint32_t each = pass.stripItems;
  if (pass.IsByRows()) return {items, length, pass.pitch};
  if (pass.method == ReduceMethod::kPackedRows) return {1, items * length, pass.pitch};
  if (pass.method == ReduceMethod::kColumns) return {items, length * pass.pitch, pass.tileLength * pass.pitch};
  if (pass.method == ReduceMethod::kKeptStrips) return {CeilDiv(items, each), each * length * inner, pass.pitch};
  return {1, length / each * pass.pitch + length % each * inner, pass.accumulatorWidth};
}

// The lanes that the results of a task of `items` span, with their padding.
HOST_DEVICE uint32_t ResultLanes(const ReducePass& pass, uint32_t items) {
  return (pass.method == ReduceMethod::kKeptStrips ? CeilDiv(items, pass.stripItems) : items) * pass.resultPitch;
}

// The limits of Int64Prefilter.
constexpr uint32_t kPrefilterTileRows = 8;
constexpr uint32_t kPrefilterTaskRows = 64;
constexpr uint32_t kPrefilterRowRepeats = 192;

}  // namespace ascend_reduce

// Tiling keys must be literals.
#define REDUCE_KEY_ONE_PASS 0
#define REDUCE_KEY_TWO_PASSES 1
