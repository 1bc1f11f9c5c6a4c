// What the planner tells the kernel of ArgMinMax.
//
// A pass searches a tensor [outer, length, inner] along its middle axis, and gives winners [outer, parts, inner]. It
// takes the axis in *steps*. The last step starts early, so that it is as long as the others. Seeing an element twice
// changes neither its first nor its last position.
#pragma once

#include "../common/shared/output_buffers.h"
#include "columns/tiling.h"
#include "rows/tiling.h"

namespace ascend_reduce {

enum class ArgMethod : uint8_t {
  // For any axis and any type. Tiles are compared lane by lane.
  kWideColumns,      // A step is one position of the axis.
  kStackedColumns,   // A step is several positions, which are reduced in the end.
  kNarrowColumns,    // The same for so few columns that the positions are read as they lie, many side by side.
  kGatheredColumns,  // A tile has several outer positions, which a Gather brings side by side.
  // For the last axis. A tile has whole rows.
  kRows,            // Each row has one repeat or more.
  kBlockRows,       // Rows are a few whole blocks, and eight of them share a repeat.
  kTransposedRows,  // Other short rows get one lane each, by a transposition.
  kWindowRows,      // Only the best repeat of each row is kept, and those of several tiles are searched together.
  // For the last axis. Rows are cut into chunks.
  kLongRows,      // The best key of each chunk is listed, and only the best chunk is read again and searched.
  kListChunks,    // This is the first half of that, with one part of a row on each core.
  kSearchChunks,  // This is the second half, with one row on each core.
};

struct ArgPass {
  TILING_FIELD(uint64_t, outer, "the elements before the axis");
  TILING_FIELD(uint64_t, length, "the size of the axis");
  TILING_FIELD(uint64_t, inner, "the elements after the axis");
  TILING_FIELD(uint64_t, parts, "the parts that the axis is split into; several need a second pass");
  TILING_FIELD(uint32_t, partSteps, "the steps in each part but the last");
  TILING_FIELD(uint32_t, stepLength, "the positions in a step, which may be a whole row, a window or a chunk");
  TILING_FIELD(uint32_t, taskOuter, "the outer positions that are searched together");
  TILING_FIELD(uint32_t, taskInner, "the inner positions that are searched together");
  TILING_FIELD(uint32_t, outerPitch, "the lanes from one outer position of a tile to the next");
  TILING_FIELD(uint32_t, tileLanes, "the lanes that instructions may read of a tile");
  TILING_FIELD(uint32_t, cores, "the cores that have work");
  TILING_FIELD(ArgMethod, method, "the position of the method in ArgMethod");
  TILING_FIELD(DoubleBufferSize, input, "a tile of elements");
  TILING_FIELD(BufferSize, scratch, "temporary results");
  TILING_FIELD(OutputBuffers, output, "");
  TILING_FIELD(ColumnsTiling, columns, "");
  TILING_FIELD(RowsTiling, rows, "");

  HOST_DEVICE bool IsByColumns() const {
    return method == ArgMethod::kWideColumns || method == ArgMethod::kStackedColumns ||
           method == ArgMethod::kNarrowColumns || method == ArgMethod::kGatheredColumns;
  }
  HOST_DEVICE bool IsByChunks() const {
    return method == ArgMethod::kLongRows || method == ArgMethod::kListChunks || method == ArgMethod::kSearchChunks;
  }
  HOST_DEVICE uint64_t Steps() const { return CeilDiv(length, stepLength); }
  HOST_DEVICE uint64_t Tasks() const { return CeilDiv(outer, taskOuter) * parts * CeilDiv(inner, taskInner); }
};

// Positions within a part, and the packed indices of a search by columns, stay below this.
constexpr uint32_t kArgPositionLimit = 1U << 30U;

struct ArgTiling {
  // A first try is fast, but may leave rows undecided. It has approximate keys, or reads only the heads of bool rows.
  TILING_FIELD(ArgPass, firstTry, "");
  // This is the exact search. After a first try it is planned for what one core leaves undecided, except that a split
  // search of bools starts from the beginning.
  TILING_FIELD(ArgPass, mainPass, "");
  // If the axis is split, this pass merges the parts.
  TILING_FIELD(ArgPass, secondPass, "");
  TILING_FIELD(uint64_t, positionsOffset, "where the int32 positions of the parts' winners start in the workspace");
  TILING_FIELD(bool, findMax, "1 for the greatest element, 0 for the least");
  TILING_FIELD(bool, selectLast, "1 if the last of equal elements wins");

  HOST_DEVICE bool HasFirstTry() const { return firstTry.cores > 0; }
  // The pass that shares the whole input among the cores, and that splits the axis if any does.
  HOST_DEVICE const ArgPass& SharedPass() const { return HasFirstTry() && mainPass.parts == 1 ? firstTry : mainPass; }
};

}  // namespace ascend_reduce
