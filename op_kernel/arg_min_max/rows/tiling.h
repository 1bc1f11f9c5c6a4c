// The part of ArgMinMax's tiling that the searches along the last axis use.
#pragma once

#include "../../common/keys/scratch.h"

namespace ascend_reduce {

struct RowArgMaxBuffers {
  TILING_FIELD(BufferSize, laneNumbers, "the number that a match in each lane stands for");
  TILING_FIELD(BufferSize, pairStarts, "where each row's pairs of value and index start");
  TILING_FIELD(BufferSize, transposedOrder, "where a transposition leaves each row's result");
};

struct WindowBuffers {
  TILING_FIELD(BufferSize, blockOffsets, "the byte offsets 0, 32, 64 and so on");
  TILING_FIELD(BufferSize, firstWindows, "the offsets of the blocks of each row's first window");
  TILING_FIELD(BufferSize, starts, "where each row's best window starts, one block for each row");
  TILING_FIELD(BufferSize, elements, "the best window of each row");
};

struct RowsTiling {
  TILING_FIELD(uint32_t, rowsPerLoad, "the rows in one copy, when windows are taken from them");
  TILING_FIELD(uint32_t, chunksPerLoad, "the chunks of a long row in one copy");
  TILING_FIELD(uint32_t, longestSearch, "the keys of the longest row, or list, that is searched");
  TILING_FIELD(bool, approximate, "1 if rows are searched by approximate keys first");
  TILING_FIELD(bool, headsOnly, "1 if only the first step of each row is searched, in the hope that it has the winner");
  TILING_FIELD(bool, triesHardwareIndex, "1 if the index that a reduction gives with its value is tried first");
  TILING_FIELD(BufferSize, rowStarts, "the lane where each row of a tile starts");
  TILING_FIELD(BufferSize, lists, "the best key of each window or chunk");
  TILING_FIELD(RowArgMaxBuffers, search, "");
  TILING_FIELD(WindowBuffers, windows, "");
};

// The elements from one row to the next in a tile that windows are taken from. Both the elements and their sparse keys
// start on blocks.
HOST_DEVICE uint32_t WindowedRowPitch(ElementInfo info, uint32_t length) {
  return RoundUp(length, ScalarMax(kBlockBytes / info.bytes, kBlockWords / SparseKeyStride(info)));
}

// HardwareIndexSearch takes rows of up to half as many repeats as a repeat has lanes.
HOST_DEVICE constexpr uint32_t LongestHardwareSearch(uint32_t repeatLanes) { return repeatLanes / 2 * repeatLanes; }

// The lanes from one row's pairs of value and index to the next row's. A row has one pair for each of its repeats.
HOST_DEVICE uint32_t PairPitch(uint32_t length, uint32_t repeatLanes) {
  return RoundUp(2 * CeilDiv(ScalarMin(length, LongestHardwareSearch(repeatLanes)), repeatLanes),
                 repeatLanes / kRepeatBlocks);
}

// CompareSelectSearch takes this many repeats of rows at a time, and rows of up to so many repeats. The second limit
// keeps its lane numbers within the bits of a finite half.
constexpr uint32_t kCompareBatch = 240;
constexpr uint32_t kLongestCompareRepeats = 240;

// Whether CompareSelectSearch gives each row instructions of its own. Otherwise each covers one repeat of all rows.
HOST_DEVICE bool ComparesRowByRow(uint32_t rows, uint32_t rowRepeats, uint32_t pitchBlocks) {
  return 3 * rows < rowRepeats || pitchBlocks > kMaxStrideBlocks;
}

}  // namespace ascend_reduce
