// The scratch that the functions in this folder take, in bytes, and the rules that their callers' planners must know.
// Each size also covers every call with fewer or shorter rows.
#pragma once

#include "../shared/element_info.h"
#include "../shared/tiling_field.h"

namespace ascend_reduce {

constexpr uint32_t kDividendBits = 15;
constexpr uint32_t kDividendLimit = 1U << kDividendBits;  // DivideBy is exact below this.

// For SplitWords and JoinWords.
HOST_DEVICE uint32_t SplitWordsScratch(uint64_t count) { return Padded(RoundUp(count, kRepeatWords) * 8); }

HOST_DEVICE uint32_t GatherElementsScratch(uint64_t count, uint32_t elementBytes) {
  return elementBytes == 8 ? PlanesBytes(2, count, kWordBytes) + SplitWordsScratch(count) : 0;
}

// `rows` rows of `length` lanes. Each row is cut into slices of `width` lanes, which are combined lane by lane:
//
//   length 10, width 4:   a b c d | e f g h | i j   ->   best(a, e, i)  best(b, f, j)  best(c, g)  best(d, h)
struct ReduceShape {
  uint32_t rows;
  uint32_t length;
  uint32_t width;
};

constexpr uint32_t kManyRows = 64;  // Fewer rows do not repay the extra instructions of going by blocks.
constexpr uint32_t kFewSlices = 4;  // Up to this many slices are combined one after another, with no scratch.

HOST_DEVICE uint32_t ReduceStridedScratch(const ReduceShape& shape, uint32_t laneBytes) {
  const uint32_t slices = shape.length / shape.width;
  return slices > kFewSlices ? Padded(uint64_t{shape.rows} * CeilDiv(slices, 2U) * shape.width * laneBytes) : 0;
}

// Whether `width` lanes use at least three quarters of the repeats that they take.
HOST_DEVICE bool FillsRepeats(uint64_t width, uint64_t repeatLanes) {
  return 4 * width >= 3 * RoundUp(width, repeatLanes);
}

// With a repeat stride of 0, one instruction can accumulate up to 255 slices into one repeat. It cannot for int16. For
// wide slices it does not pay, because each of them already fills an instruction.
HOST_DEVICE bool CanAccumulateRepeats(ElementInfo lane, uint64_t slices, uint64_t width) {
  const uint64_t repeats = CeilDiv(width * lane.LaneBytes(), kRepeatBytes);
  return (lane.HasFloatLanes() || lane.LaneBytes() == 4) && repeats <= (slices >= 24 ? 16U : 8U);
}

// Adjacent rows that do not start on blocks are reduced in windows of one repeat. See ReducePackedRows.
constexpr uint32_t kWindowStepBlocks = 6;

HOST_DEVICE uint32_t PackedRowWindows(uint32_t length, uint32_t blockLanes) {
  const uint32_t longestLead = blockLanes - blockLanes / ItemsToAlign(length, blockLanes);
  if (length + longestLead <= kRepeatBlocks * blockLanes) return 1;
  return 1 + CeilDiv(length - (kRepeatBlocks - 1) * blockLanes, kWindowStepBlocks * blockLanes);
}

HOST_DEVICE uint32_t ReducePackedRowsScratch(uint32_t rows, uint32_t length, uint32_t laneBytes) {
  return PackedRowWindows(length, kBlockBytes / laneBytes) > 1 ? rows * kRepeatBytes : 0;
}

// ReduceRows starts rows of float up to this long with BlockReduce. Longer ones repay instructions of their own.
constexpr uint32_t kLongestBlockReducedRow = 32 * kRepeatWords;

// For ReduceRows after its first step. Integer rows need one block each for the reduction, and one for its
// transposition.
HOST_DEVICE uint32_t ReduceAlignedRowsScratch(ElementInfo lane, uint32_t rows, uint32_t length) {
  const uint32_t repeat = kRepeatBytes / lane.LaneBytes();
  const uint32_t shortLength = ScalarMin(length, lane.HasFloatLanes() ? repeat / 2 : repeat);
  const uint32_t blocks = Padded(RoundUpToOdd(rows, kStrips) * kBlockBytes);
  ScratchCount scratch;
  if (length > repeat) {
    scratch.Take(rows * kRepeatBytes);
    scratch.Borrow(ReduceStridedScratch({rows, length, repeat}, lane.LaneBytes()));
  }
  scratch.Take(blocks);
  scratch.Borrow(ReduceStridedScratch({rows, shortLength, repeat / kRepeatBlocks}, lane.LaneBytes()));
  scratch.Borrow(lane.HasFloatLanes() ? 0 : blocks);
  return scratch.peak;
}

// `lane` is the type of the lanes, or any element type that has such lanes.
HOST_DEVICE uint32_t ReduceRowsScratch(ElementInfo lane, uint32_t rows, uint32_t length) {
  const uint32_t direct = ReduceAlignedRowsScratch(lane, rows, length);
  if (!lane.HasFloatLanes() || lane.LaneBytes() != 4 || length < kRepeatWords) return direct;
  const uint32_t blocks = ScalarMin(length, kLongestBlockReducedRow) / kBlockWords;
  return ScalarMax(direct, Padded(rows * blocks * kWordBytes) + ReduceAlignedRowsScratch(lane, rows, blocks));
}

HOST_DEVICE uint32_t ReduceToScalarScratch(ElementInfo lane, uint32_t count) {
  return kRepeatBytes + ReduceRowsScratch(lane, 1, count);
}

}  // namespace ascend_reduce
