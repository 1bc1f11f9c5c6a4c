// The best of each row, for the types that the vector unit compares. Element-wise work comes first, since work across
// lanes is slow or missing.
#pragma once

#include "reduce_vertical.h"
#include "transpose.h"

namespace ascend_reduce::kernel {

// Adjacent rows that need not start on blocks. Those that start at the same lane of a block recur at even distances,
// so each such class of rows takes one instruction and one mask.
template <class Lane>
struct PackedRows {
  static constexpr uint32_t kBlock = kBlockLanes<Lane>;

  LocalTensor<Lane> data;
  uint32_t rows;
  uint32_t length;

  __aicore__ uint32_t Classes() const { return kBlock / ScalarMin(length & (~length + 1), kBlock); }
  // These take the first row of a class. Its lead is the lanes before it in its first block.
  __aicore__ uint32_t Count(uint32_t row) const { return CeilDiv(rows - row, Classes()); }
  __aicore__ uint32_t Lead(uint32_t row) const { return row * length % kBlock; }
  __aicore__ Rows<Lane> Class(uint32_t row) const { return {data[row * length - Lead(row)], Classes() * length}; }
};

// Folds each row onto one repeat of `work`, where it keeps its lead, and gives how many lanes it then has. The windows
// that meet are whole blocks apart, and overlap so as to end with the row.
template <class Picker, class Lane>
__aicore__ inline uint32_t FoldWindows(const Picker& picker, const LocalTensor<Lane>& work,
                                       const PackedRows<Lane>& src) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  const uint32_t classes = src.Classes();
  const uint32_t last = RoundUp(src.length - (kRepeat - kBlock), kBlock);
  const uint32_t width = src.length - last;
  for (uint32_t shift = 0; shift < last;) {
    const bool first = shift == 0;
    shift = ScalarMin(shift + kWindowBlocks * kBlock, last);
    for (uint32_t row = 0; row < ScalarMin(classes, src.rows); ++row) {
      const Rows<Lane> best{work[row * kRepeat], classes * kRepeat};
      CombineByRepeat(picker, best, src.Class(row).From(shift), first ? src.Class(row) : best, src.Count(row),
                      src.Lead(row) + width);
    }
    AscendC::PipeBarrier<PIPE_V>();
  }
  return width;
}

// dst[row] = the best of each row of half or float. Unless `oneRepeat` says that every row fits a repeat with its
// lead, `work` holds a repeat for each row, and a class's rows are at most kMaxStrideBlocks apart.
// Sync: finished on return.
template <class Picker, class Lane>
__aicore__ inline void BestOfPackedRows(const Picker& picker, const LocalTensor<Lane>& dst, const PackedRows<Lane>& src,
                                        bool oneRepeat, const LocalTensor<Lane>& work) {
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  const uint32_t classes = src.Classes();
  const uint32_t width = oneRepeat ? src.length : FoldWindows(picker, work, src);
  for (uint32_t batch = 0; batch < src.rows; batch += classes * kMaxRepeats) {
    for (uint32_t row = batch; row < ScalarMin(batch + classes, src.rows); ++row) {
      const Rows<Lane> rows = oneRepeat ? src.Class(row) : Rows<Lane>{work[row * kRepeat], classes * kRepeat};
      const auto begin = static_cast<int32_t>(src.Lead(row));
      const auto end = static_cast<int32_t>(begin + width);
      uint64_t mask[2] = {BitsBelow(end) & ~BitsBelow(begin), BitsBelow(end - 64)};
      Picker::Direction::BestOfRepeats(dst[row], rows.data, mask, ScalarMin(src.Count(row), kMaxRepeats),
                                       rows.PitchBlocks(), classes);
    }
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// dst[row] = the best of the first `length` lanes of the row's one block. Integers have no instruction for it, so
// the blocks are transposed and the resulting rows folded.
template <class Picker>
__aicore__ inline void BestOfIntegerBlocks(const Picker& picker, const typename Picker::Tile& dst,
                                           const typename Picker::Tile& blocks, uint32_t rows, uint32_t length,
                                           const typename Picker::Tile& spare) {
  const uint32_t pitch = (CeilDiv(rows, kStrips) | 1U) * kStrips;
  RowsToColumns(spare, pitch, blocks, kBlockLanes<typename Picker::Lane>, rows, length);
  TreeReduceInPlace(picker, {dst, pitch}, {spare, pitch}, {1, length * pitch, pitch});
}

// The first `length` lanes of each of `count` rows.
template <class Lane>
struct ShortRows {
  Rows<Lane> rows;
  uint32_t count;
  uint32_t length;
};

// Folds rows that are longer than a repeat onto at most one each, in `dst`.
template <class Picker, class Lane>
__aicore__ inline ShortRows<Lane> FoldToRepeats(const Picker& picker, const LocalTensor<Lane>& dst,
                                                const ShortRows<Lane>& src, const LocalTensor<Lane>& spare) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  if (src.length >= 2 * kRepeat) {
    ReduceStrided(picker, {dst, kRepeat}, src.rows, {src.count, src.length, kRepeat}, spare);
    return {{dst, kRepeat}, src.count, kRepeat};
  }
  // One pass takes the two halves of the whole blocks, which may overlap.
  const uint32_t whole = src.length - src.length % kBlock;
  const uint32_t half = RoundUp(whole / 2, LaneTraits<Lane>::kIsFloat ? kBlock : kRepeat / 2);
  const Rows<Lane> halves{dst, half};
  Combine2D(picker, halves, src.rows, src.rows.From(whole - half), src.count, half);
  if (whole < src.length) Combine2D(picker, halves, src.rows.From(whole), halves, src.count, src.length - whole);
  return {halves, src.count, half};
}

// Folds rows of at most a repeat onto a block each, in `dst`.
template <class Picker, class Lane>
__aicore__ inline void FoldToBlocks(const Picker& picker, const LocalTensor<Lane>& dst, const ShortRows<Lane>& src,
                                    const LocalTensor<Lane>& spare) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  const bool pairsUp = src.rows.pitch == src.length && (src.length & (src.length - 1)) == 0;
  if (!pairsUp || src.count < kManyRows)
    return ReduceStrided(picker, {dst, kBlock}, src.rows, {src.count, src.length, kBlock}, spare);
  // No pair of neighbouring blocks straddles two rows, so each halving goes straight through its source.
  LocalTensor<Lane> from = src.rows.data;
  for (uint32_t blocks = src.length / kBlock / 2, used = 0; blocks > 0;
       used += src.count * blocks * kBlock, blocks /= 2) {
    const LocalTensor<Lane> to = blocks == 1 ? dst : spare[used];
    Combine2D(picker, {to, kBlock}, {from, 2 * kBlock}, {from[kBlock], 2 * kBlock}, src.count * blocks, kBlock);
    from = to;
  }
}

constexpr uint32_t kFewRows = 16;  // up to here, one call at 7 cycles a row beats several faster ones

// Whether to take the best of each block first, for `count` adjacent rows of `blocks` blocks of floats.
__aicore__ inline bool GoesByBlocks(uint32_t count, uint32_t blocks) {
  if (blocks % kRepeatBlocks == 0)
    return blocks <= kBlockFoldRepeats * kRepeatBlocks && count > (blocks > kRepeatBlocks ? 1 : kManyRows);
  // What is left are packed rows, which must fit a repeat. Those of an odd length take eight calls.
  const uint32_t least = blocks % 2 == 0 ? kRepeatBlocks : 3 * kRepeatBlocks;
  return blocks > least && blocks + kBlockLanes<float> <= kRepeatLanes<float> && count > kFewRows;
}

// dst[row] = the best of each row of `src`, which is only read. Rows shorter than a block are one block apart, unless
// the lanes are floats.
// Room, with `padded` for rows rounded up to an odd multiple of 16: `dst` holds `padded` lanes, and `src` is readable
// for `padded` blocks. `work` holds `padded` blocks, and a repeat more for each row if rows are longer than that.
// `spare` holds the most of `padded` blocks, a fourth of `src`, what ReduceStrided needs, and all but two blocks of
// each row's first repeat. Sync: finished on return.
template <class Picker, class Lane>
__aicore__ inline void ReduceRows(const Picker& picker, const LocalTensor<Lane>& dst, ShortRows<Lane> src,
                                  const LocalTensor<Lane>& work, LocalTensor<Lane> spare) {
  using Direction = typename Picker::Direction;
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  const uint32_t count = src.count;
  if constexpr (LaneTraits<Lane>::kIsFloat && sizeof(Lane) == 4) {
    // For float, the best of each block takes one cycle a repeat, and one call for all rows.
    const uint32_t length = src.length / kBlock;
    if (src.length == src.rows.pitch && GoesByBlocks(count, length)) {
      BestOfBlocks<Direction>(spare, src.rows.data, count * length);
      if (length % kBlock != 0) return BestOfPackedRows(picker, dst, {spare, count, length}, true, work);
      src = {{spare, length}, count, length};
      spare = spare[count * length];
    }
  }
  if (src.length > kRepeat) src = FoldToRepeats(picker, work[RoundUp(count, kStrips) * kBlock], src, spare);
  if constexpr (LaneTraits<Lane>::kIsFloat) {
    if (count <= kFewRows || 2 * src.length > kRepeat || src.length < kBlock) {
      return BestOfRows<Direction>(dst, src.rows, count, src.length);
    }
  }
  if (src.rows.pitch > kBlock) {
    FoldToBlocks(picker, work, src, spare);
    src = {{work, kBlock}, count, kBlock};
  }
  if constexpr (LaneTraits<Lane>::kIsFloat) {
    BestOfBlocks<Direction>(dst, src.rows.data, count);
  } else {
    BestOfIntegerBlocks(picker, dst, src.rows.data, count, src.length, spare);
  }
}

}  // namespace ascend_reduce::kernel
