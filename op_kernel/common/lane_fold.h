// The best of each row, for any picker. Element-wise work comes first, since work across lanes is slow or missing.
#pragma once

#include "fold.h"
#include "transpose.h"

namespace ascend_reduce::kernel {

// dst[row] = the best of the first `length` lanes of the row's one block. Integers have no instruction for it, so
// the blocks are transposed and the resulting rows folded.
template <class Picker>
__aicore__ inline void BestOfIntegerBlocks(const Picker& picker, const typename Picker::Tile& dst,
                                           const typename Picker::Tile& blocks, uint32_t rows, uint32_t length,
                                           const typename Picker::Tile& spare) {
  const uint32_t pitch = (CeilDiv(rows, kStrips) | 1U) * kStrips;
  for (uint32_t plane = 0; plane < Picker::kPlanes; ++plane) {
    BlocksToRows(spare[plane * picker.PlaneGap()], blocks[plane * picker.PlaneGap()], pitch, rows);
  }
  FoldInPlace(picker, {dst, pitch}, {spare, pitch}, {1, length * pitch, pitch});
}

// dst[row] = the best of the first `length` lanes of each row of `src`, which is only read. Rows shorter than a block
// are one block apart, unless the lanes are floats.
// Room: with `padded` for rows + 32, `dst` holds `padded` lanes, and `src` is readable for `padded` blocks. `work`
// holds `padded` blocks, and a repeat more for each row if rows are longer than that. `spare` holds `padded` blocks or
// what Fold needs, whichever is more. Sync: finished on return.
template <class Picker>
__aicore__ inline void BestOfEachRow(const Picker& picker, const typename Picker::Tile& dst, RowsOf<Picker> src,
                                     uint32_t rows, uint32_t length, const typename Picker::Tile& work,
                                     const typename Picker::Tile& spare) {
  using Lane = typename Picker::Lane;
  using Direction = typename Picker::Direction;
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  constexpr uint32_t kFewRows = 16;  // up to here, one call at 7 cycles a row beats several faster ones
  if (length > kRepeat) {
    const RowsOf<Picker> repeats{work[RoundUp(rows, kStrips) * kBlock], kRepeat};
    Fold(picker, repeats, src, {rows, length, kRepeat}, spare);
    src = repeats;
    length = kRepeat;
  }
  if constexpr (LaneTraits<Lane>::kIsFloat) {
    if (rows <= kFewRows || 2 * length > kRepeat || length < kBlock) {
      BestOfRows<Direction>(dst, src, rows, length);
      return;
    }
  }
  if (src.pitch > kBlock) {
    Fold(picker, {work, kBlock}, src, {rows, length, kBlock}, spare);
    src.data = work;
  }
  if constexpr (LaneTraits<Lane>::kIsFloat) {
    BestOfBlocks<Direction>(dst, src.data, rows);
  } else {
    BestOfIntegerBlocks(picker, dst, src.data, rows, Smaller(length, kBlock), spare);
  }
}

}  // namespace ascend_reduce::kernel
