// The best of each row, for any picker. Element-wise work comes first, since work across lanes is slow or missing.
#pragma once

#include "fold.h"
#include "transpose.h"

namespace ascend_reduce::kernel {

// Bits [0, count) of a mask's word, for any count.
__aicore__ inline uint64_t BitsBelow(int32_t count) {
  return count <= 0 ? 0 : count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

// dst[row] = the best of `width` lanes from src[first + row x pitch] on, where neither need be whole blocks. Those
// lanes and the ones before them in their first block fit one repeat. Rows that start at the same lane of a block recur
// at even distances, so each such class takes one instruction and one mask. Sync: none.
template <class Direction, class Lane>
__aicore__ inline void BestOfWindows(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, uint32_t rows,
                                     uint32_t pitch, uint32_t first, uint32_t width) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  const uint32_t classes = kBlock / Smaller(pitch & (~pitch + 1), kBlock);
  for (uint32_t batch = 0; batch < rows; batch += classes * kMaxRepeats) {
    for (uint32_t row = batch; row < Smaller(batch + classes, rows); ++row) {
      const uint32_t start = first + row * pitch;
      const auto begin = static_cast<int32_t>(start % kBlock);
      const auto end = static_cast<int32_t>(begin + width);
      uint64_t mask[2] = {BitsBelow(end) & ~BitsBelow(begin), BitsBelow(end - 64)};
      Direction::BestOfRepeats(dst[row], src[start - begin], mask, Smaller(CeilDiv(rows - row, classes), kMaxRepeats),
                               classes * pitch / kBlock, classes);
    }
  }
}

// dst[row] = the best of each of `rows` adjacent rows of half or float, which need not start on blocks. Each is cut
// into `windows` even windows. With `rows` rounded up to a block, `dst` holds `rows` lanes and `work` that many for
// each window.
// Sync: finished on return.
template <class Picker>
__aicore__ inline void BestOfPackedRows(const Picker& picker, const typename Picker::Tile& dst,
                                        const typename Picker::Tile& src, uint32_t rows, uint32_t length,
                                        uint32_t windows, const typename Picker::Tile& work) {
  const uint32_t width = CeilDiv(length, windows);
  const uint32_t pitch = RoundUp(rows, kBlockLanes<typename Picker::Lane>);
  for (uint32_t window = 0; window < windows; ++window) {
    const uint32_t first = window * width;
    BestOfWindows<typename Picker::Direction>(windows > 1 ? work[window * pitch] : dst, src, rows, length, first,
                                              Smaller(length - first, width));
  }
  AscendC::PipeBarrier<PIPE_V>();
  if (windows > 1) FoldInPlace(picker, {dst, pitch}, {work, pitch}, {1, windows * pitch, pitch});
}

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
// Room, with `padded` for rows rounded up to an odd multiple of 16: `dst` holds `padded` lanes, and `src` is readable
// for `padded` blocks. `work` holds `padded` blocks, and a repeat more for each row if rows are longer than that.
// `spare` holds the most of `padded` blocks, a fourth of `src`, and what Fold needs. Sync: finished on return.
template <class Picker>
__aicore__ inline void BestOfEachRow(const Picker& picker, const typename Picker::Tile& dst, RowsOf<Picker> src,
                                     uint32_t rows, uint32_t length, const typename Picker::Tile& work,
                                     typename Picker::Tile spare) {
  using Lane = typename Picker::Lane;
  using Direction = typename Picker::Direction;
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;

  constexpr uint32_t kFewRows = 16;  // up to here, one call at 7 cycles a row beats several faster ones
  if constexpr (LaneTraits<Lane>::kIsFloat && sizeof(Lane) == 4) {
    // For float, the best of each block takes one cycle a repeat, and one call for all rows.
    if (rows > 1 && length > kRepeat && length == src.pitch && length % kRepeat == 0 &&
        length <= kBlockFoldRepeats * kRepeat) {
      BestOfBlocks<Direction>(spare, src.data, rows * length / kBlock);
      length /= kBlock;
      src = {spare, length};
      spare = spare[rows * length];
    }
  }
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
