// Moves lanes and elements within the unified buffer, bit for bit.
#pragma once

#include "transpose.h"

namespace ascend_reduce::kernel {

// Copies `count` lanes, rounded up to a block. Sync: no barrier follows.
template <class Lane>
__aicore__ inline void CopyLanes(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, uint32_t count) {
  DataCopy(dst, src, RoundUp(count, kBlockLanes<Lane>));
}

// dst[i] = the lane of `src` at byte `base` + offsets[i]. Sync: no barrier follows.
template <class Lane>
__aicore__ inline void GatherLanes(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, const Ints& offsets,
                                   uint32_t count, uint32_t base = 0) {
  Gather(dst, src, As<uint32_t>(offsets), base, count);
}

// dst[i] = the element of `src` at byte offsets[i]. An element has 2, 4 or 8 bytes. Gather cannot move 8 bytes, so the
// two words of such elements are gathered apart and then joined, which writes whole groups of 64 elements.
__aicore__ inline void GatherElements(const Bytes& dst, const Bytes& src, const Ints& offsets, uint32_t count,
                                      uint32_t elementBytes, Scratch scratch) {
  const Planes<int32_t> words =
      elementBytes == 8 ? scratch.TakePlanes<int32_t>(2, count) : Planes<int32_t>{As<int32_t>(dst)};
  if (elementBytes == 2) GatherLanes(As<int16_t>(dst), As<int16_t>(src), offsets, count);
  for (uint32_t word = 0; word < elementBytes / kWordBytes; ++word) {
    GatherLanes(words[word], As<int32_t>(src), offsets, count, word * kWordBytes);
  }
  PipeBarrier<PIPE_V>();
  if (elementBytes == 8) JoinWords(dst, words, count, scratch);
}

// Fills block i of `blocks` with lane i of `lanes`. `count` is rounded up to 8, and is at most 8 x kMaxRepeats.
template <class Lane>
__aicore__ inline void BroadcastToBlocks(const LocalTensor<Lane>& blocks, const LocalTensor<Lane>& lanes,
                                         uint32_t count) {
  Brcb(blocks, lanes, CeilDiv(count, kRepeatBlocks), BrcbRepeatParams(1, kRepeatBlocks));
  PipeBarrier<PIPE_V>();
}

// dst = `rows` copies of the first `width` lanes of `row`. `width` is whole blocks, and `rows` at most kMaxRepeats.
template <class Lane>
__aicore__ inline void BroadcastRow(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& row, uint32_t rows,
                                    uint32_t width) {
  SetMaskCount();
  SetVectorMask<Lane, MaskMode::COUNTER>(0, width);
  Copy<Lane, false>(dst, row, MASK_PLACEHOLDER, rows, CopyRepeatParams(1, 1, width / kBlockLanes<Lane>, 0));
  SetMaskNorm();
  ResetMask();
  PipeBarrier<PIPE_V>();
}

enum class Parity : uint8_t { kEven = 1, kOdd = 2 };  // These are the numbers of GatherMask's patterns.

// Packs one lane of each of `pairs` pairs. It takes 14 cycles a repeat, so it is for few lanes.
// Sync: no barrier follows.
template <class Lane>
__aicore__ inline void GatherEverySecond(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, Parity parity,
                                         uint32_t pairs) {
  uint64_t kept = 0;
  GatherMask(dst, src, static_cast<uint8_t>(parity), true, 2 * pairs, GatherMaskParams(1, 1, kRepeatBlocks, 0), kept);
}

}  // namespace ascend_reduce::kernel
