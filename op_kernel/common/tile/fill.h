// Fills lanes with one value, which is given as its bits.
#pragma once

#include "../basics.h"

namespace ascend_reduce::kernel {

template <class Lane>
__aicore__ inline void FillBits(const LocalTensor<Lane>& dst, BitsOf<Lane> bits, uint32_t count) {
  Duplicate(As<BitsOf<Lane>>(dst), bits, count);
  PipeBarrier<PIPE_V>();
}

// Fills lanes [begin, end) of each of `rows` rows, of which there are at most kMaxRepeats. Sync: no barrier follows.
__aicore__ inline void FillLanes(const Rows<int32_t>& dst, uint32_t rows, uint32_t begin, uint32_t end, int32_t bits) {
  if (begin == end) return;
  const uint32_t start = RoundDown(begin, kBlockWords);
  // One instruction can fill the same 64 lanes of all rows. Where that takes too many, each row is filled by itself.
  const bool allRows = dst.PitchBlocks() <= kMaxStrideBlocks && end - start <= 2 * rows * kRepeatWords;
  const uint32_t repeats = allRows ? rows : 1;
  const uint32_t maskedEnd = allRows ? end : ScalarMin(end, start + kRepeatWords);
  for (uint32_t row = 0; row < rows; row += repeats) {
    for (uint32_t lane = start; lane < maskedEnd; lane += kRepeatWords) {
      LaneSelection lanes = LaneRange(ScalarMax(begin, lane) - lane, ScalarMin(end - lane, kRepeatWords));
      Duplicate(dst.Row(row)[lane], bits, lanes.bits, repeats, 1, allRows ? dst.PitchBlocks() : 0);
    }
    if (maskedEnd < end) Duplicate(dst.Row(row)[maskedEnd], bits, end - maskedEnd);
  }
}

// Sets the high words of `count` 64-bit elements, rounded up to a repeat. Sync: no barrier follows.
__aicore__ inline void FillHighWords(const Ints& dst, int32_t bits, uint32_t count) {
  LaneSelection highWords = LaneRange(0, kRepeatWords, kOddLanes);
  const uint32_t repeats = CeilDiv(2 * count, kRepeatWords);
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    Duplicate(dst[done * kRepeatWords], bits, highWords.bits, ScalarMin(repeats - done, kMaxRepeats), 1, kRepeatBlocks);
  }
}

}  // namespace ascend_reduce::kernel
