// The tiling of the pass that selects with a network.
#pragma once

#include "../../common/shared/output_buffers.h"
#include "phase.h"

namespace ascend_reduce {

// A tile is whole rows, or whole columns of one outer position. The network calls both rows.
struct NetworkPassTiling {
  TILING_FIELD(uint32_t, rows, "the rows or columns of a tile");
  TILING_FIELD(uint32_t, length, "their positions");
  TILING_FIELD(uint32_t, loadPitch, "the elements from one row to the next, or for columns from one position");
  TILING_FIELD(uint32_t, resultPitch, "the results from one row to the next, or for columns from one rank");
  TILING_FIELD(bool, takesColumns, "1 if the axis is not the last one");
  TILING_FIELD(BufferSize, keys, "one of the two buffers of the network");
  TILING_FIELD(DoubleBufferSize, input, "a tile of elements");
  TILING_FIELD(BufferSize, pairNumbers, "the position of each key in the network's first vector");
  TILING_FIELD(BufferSize, winnerOffsets, "where each result lies among the winning keys");
  TILING_FIELD(BufferSize, rowStarts, "the offset at which each result's row starts");
  TILING_FIELD(OutputBuffers, output, "");
  TILING_FIELD(BufferSize, scratch, "temporary results, and the other buffer of the network");

  HOST_DEVICE uint32_t LoadedLanes() const { return (takesColumns ? length : rows) * loadPitch; }
  HOST_DEVICE uint32_t ResultCount(uint32_t k) const { return (takesColumns ? k : rows) * resultPitch; }
};

}  // namespace ascend_reduce
