// Horizontal reductions give one result for each row. Instructions across the lanes of a repeat are slow for floats and
// missing for integers, so these functions do as much as they can vertically first. They leave `src` unchanged.
#pragma once

#include "reduce_vertical.h"
#include "transpose.h"

namespace ascend_reduce::kernel {

// Adjacent rows that need not start on blocks. The lanes between a row and the start of its first block are its *lead*.
// Rows with the same lead recur at even distances and form a *class*, which takes one instruction and one mask. With
// blocks of 8 lanes and rows of 6, there are four classes:
//
//   blocks:  |0 0 0 0 0 0 1 1|1 1 1 1 2 2 2 2|2 2 3 3 3 3 3 3|4 4 ...      rows 0, 1, 2, 3, 4 have leads 0, 6, 4, 2, 0
template <class Lane>
struct PackedRows {
  LocalTensor<Lane> data;
  uint32_t rows;
  uint32_t length;

  __aicore__ uint32_t Classes() const { return ItemsToAlign(length, kBlockLanes<Lane>); }
  __aicore__ uint32_t Lead(uint32_t row) const { return row * length % kBlockLanes<Lane>; }
  // These two describe the rows of the class of `row`, from that row on.
  __aicore__ uint32_t CountInClass(uint32_t row) const { return CeilDiv(rows - row, Classes()); }
  __aicore__ Rows<Lane> ClassOf(uint32_t row) const { return {data[row * length - Lead(row)], Classes() * length}; }
};

// dst[row] = the best of each row of half or float. The rows of a class are at most kMaxStrideBlocks apart.
template <class Lane>
__aicore__ inline void ReducePackedRows(Order order, const LocalTensor<Lane>& dst, const PackedRows<Lane>& src,
                                        Scratch scratch) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  const uint32_t classes = src.Classes();
  const bool fitRepeat = PackedRowWindows(src.length, kBlock) == 1;
  const Rows<Lane> shortened{scratch.Take<Lane>(fitRepeat ? 0 : src.rows * kRepeat), classes * kRepeat};
  // A longer row is first reduced to one window. Its windows are whole blocks apart, so they all have the row's lead.
  // They overlap, and the last one ends where the row ends.
  const uint32_t lastShift = fitRepeat ? 0 : RoundUp(src.length - (kRepeat - kBlock), kBlock);
  const uint32_t width = src.length - lastShift;
  for (uint32_t shift = 0; shift < lastShift;) {
    const bool first = shift == 0;
    shift = ScalarMin(shift + kWindowStepBlocks * kBlock, lastShift);
    for (uint32_t row = 0; row < ScalarMin(classes, src.rows); ++row) {
      const Rows<Lane> best = shortened.From(row * kRepeat);
      CombineByRepeat(order, best, src.ClassOf(row).From(shift), first ? src.ClassOf(row) : best, src.CountInClass(row),
                      src.Lead(row) + width);
    }
    PipeBarrier<PIPE_V>();
  }
  for (uint32_t row = 0; row < ScalarMin(classes, src.rows); ++row) {
    order.WholeReduce(dst[row], fitRepeat ? src.ClassOf(row) : shortened.From(row * kRepeat), src.CountInClass(row),
                      LaneRange(src.Lead(row), src.Lead(row) + width), classes);
  }
  PipeBarrier<PIPE_V>();
}

constexpr uint32_t kFewRows = 16;  // Up to here, one WholeReduce at 7 cycles a row beats several faster instructions.

// Whether adjacent rows of `blocks` blocks of float should start with one BlockReduce over them all.
__aicore__ inline bool StartsWithBlockReduce(uint32_t rows, uint32_t blocks) {
  if (rows == 1) return blocks > 2 * kRepeatBlocks && blocks <= kRepeatWords;
  if (blocks % kRepeatBlocks == 0) {
    return blocks * kBlockWords <= kLongestBlockReducedRow && (blocks > kRepeatBlocks || rows > kManyRows);
  }
  // What is left then are packed rows, which must fit a repeat. Those of an odd length take eight instructions.
  return rows > kFewRows && blocks > (blocks % 2 == 0 ? 1 : 3) * kRepeatBlocks && blocks + kBlockWords <= kRepeatWords;
}

// Reduces rows that are longer than a repeat to at most one repeat each, in scratch, and updates `length`.
template <class Lane>
__aicore__ inline Rows<Lane> ShortenToRepeat(Order order, const Rows<Lane>& src, uint32_t rows, uint32_t& length,
                                             Scratch& scratch) {
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  Rows<Lane> dst{scratch.Take<Lane>(rows * kRepeat), kRepeat};
  if (length >= 2 * kRepeat) {
    ReduceStrided(order, dst, src, {rows, length, kRepeat}, scratch);
  } else {
    // One instruction combines the two halves of the whole blocks. The halves may overlap.
    const uint32_t whole = RoundDown(length, kBlockLanes<Lane>);
    dst.pitch = RoundUp(whole / 2, kIsFloat<Lane> ? kBlockLanes<Lane> : kRepeat / 2);
    Combine2D(order, dst, src, src.From(whole - dst.pitch), rows, dst.pitch);
    if (whole < length) Combine2D(order, dst, src.From(whole), dst, rows, length - whole);
  }
  length = dst.pitch;
  return dst;
}

// dst[row] = the best of the first `length` lanes of each row. It may write `dst` up to an odd multiple of 16 rows. If
// rows are one block apart, `src` must be readable up to a multiple of 16 rows.
template <class Lane>
__aicore__ inline void ReduceRows(Order order, const LocalTensor<Lane>& dst, Rows<Lane> src, uint32_t rows,
                                  uint32_t length, Scratch scratch) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  if constexpr (kInfo<Lane>.IsFloat32()) {
    if (length == src.pitch && length % kBlock == 0 && StartsWithBlockReduce(rows, length / kBlock)) {
      length /= kBlock;
      const Floats blockBests = scratch.Take<float>(rows * length);
      order.BlockReduce(blockBests, {src.data, kRepeat}, CeilDiv(rows * length, kRepeatBlocks));
      PipeBarrier<PIPE_V>();
      if (length % kBlock != 0) return ReducePackedRows(order, dst, {blockBests, rows, length}, scratch);
      src = {blockBests, length};
    }
  }
  if (length > kRepeat) src = ShortenToRepeat(order, src, rows, length, scratch);
  if constexpr (kIsFloat<Lane>) {
    if (rows <= kFewRows || 2 * length > kRepeat || length < kBlock) {
      order.WholeReduce(dst, src, rows, LaneRange(0, length));
      return PipeBarrier<PIPE_V>();
    }
  }
  const uint32_t paddedRows = RoundUpToOdd(rows, kStrips);
  if (src.pitch != kBlock) {
    const Rows<Lane> blocks{scratch.Take<Lane>(paddedRows * kBlock), kBlock};
    ReduceStrided(order, blocks, src, {rows, ScalarMax(length, kBlock), kBlock}, scratch);
    src = blocks;
  }
  length = ScalarMin(length, kBlock);
  if constexpr (kIsFloat<Lane>) {
    order.BlockReduce(dst, {src.data, kRepeat}, CeilDiv(rows, kRepeatBlocks));
    PipeBarrier<PIPE_V>();
  } else {
    // After a transposition each row is one lane, and its elements can be reduced vertically.
    const Rows<Lane> transposed{scratch.Take<Lane>(kBlock * paddedRows), paddedRows};
    TransposeRows(transposed, src, rows, length);
    TreeReduceInPlace(order, {dst, paddedRows}, transposed, {1, length * paddedRows, paddedRows});
  }
}

// The bits of the best of `count` lanes of half or float, for a decision on the scalar pipe.
// Sync: the scalar pipe waits for the answer.
template <class Lane>
__aicore__ inline BitsOf<Lane> ReduceToScalar(Order order, const LocalTensor<Lane>& src, uint32_t count,
                                              Scratch scratch) {
  const LocalTensor<Lane> best = scratch.Take<Lane>(1);
  ReduceRows<Lane>(order, best, {src, RoundUp(count, kBlockLanes<Lane>)}, 1, count, scratch);
  SYNC_PIPES(V_S);
  const BitsOf<Lane> bits = As<BitsOf<Lane>>(best).GetValue(0);
  SYNC_PIPES(S_V);
  return bits;
}

}  // namespace ascend_reduce::kernel
