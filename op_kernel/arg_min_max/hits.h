// Which lanes of each row hold its best key, as lane numbers that a reduction can choose among.
#pragma once

#include "masks.h"

namespace ascend_reduce::kernel::arg {

// The float type as wide as a key. Half counts exactly to 2048, which is more than any row that is searched in it.
template <class Key>
using NumberOf = typename MoverOf<sizeof(Key)>::Type;

// How an operand is walked: the lanes from one call to the next, and the strides within a call.
struct Walk {
  uint32_t callLanes;
  uint8_t block;
  uint8_t repeat;
};

__aicore__ inline AscendC::BinaryRepeatParams StridesOf(const Walk& dst, const Walk& a, const Walk& b) {
  return {dst.block, a.block, b.block, dst.repeat, a.repeat, b.repeat};
}

// How calls cover the rows: one for each row, for each repeat of a row, or for each block of a row.
struct Cover {
  uint32_t calls;
  uint32_t repeats;
  Walk keys;
  Walk best;
  Walk numbers;
  uint32_t maskBytes;  // for each call
};

template <class Key>
__aicore__ inline Cover CoverOf(const Rows<Key>& src, uint32_t rows, uint32_t length, bool byBlocks) {
  constexpr uint32_t kLanes = kRepeatLanes<Key>;
  constexpr uint32_t kBlock = kBlockLanes<Key>;
  const uint32_t strips = CeilDiv(length, kLanes);
  const auto pitch = static_cast<uint8_t>(src.PitchBlocks());
  Cover cover{strips, rows, {kLanes, 1, pitch}, {0, 0, 1}, {kLanes, 1, 0}, 0};
  if (byBlocks) {
    const Walk keys{kBlock, pitch, static_cast<uint8_t>(pitch * kRepeatBlocks)};
    cover = {pitch, CeilDiv(rows, kRepeatBlocks), keys, {0, 1, kRepeatBlocks}, {kBlock, 0, 0}, 0};
  } else if (rows < strips || src.PitchBlocks() > kMaxStrideBlocks) {
    cover = {rows, strips, {src.pitch, 1, kRepeatBlocks}, {kBlock, 0, 0}, {0, 1, kRepeatBlocks}, 0};
  }
  cover.maskBytes = RoundUp(cover.repeats * kLanes / 8, kBlockBytes);
  return cover;
}

// Mask 0 = the hits: lanes that equal their row's block of kArgRowBlocks, or are NaN, which makes the best key NaN too.
// Compare reads to the end of a row's last repeat, or by blocks to the next multiple of 8 rows.
// Sync: finished on return.
template <class Key>
__aicore__ inline void MarkHits(const Rows<Key>& src, const Cover& cover, bool hasNan, const Buffers& buffers) {
  constexpr auto kEqual = AscendC::CMPMODE::EQ;
  constexpr Walk kPacked{0, 1, kRepeatBlocks};
  constexpr uint64_t kLanes = kRepeatLanes<Key>;
  const Bytes hits = buffers.Mask(0);
  const Bytes numbers = buffers.Mask(1);
  const LocalTensor<Key> best = buffers.Get<Key>(kArgRowBlocks);
  const auto repeats = static_cast<uint8_t>(cover.repeats);
  for (uint32_t call = 0; call < cover.calls; ++call) {
    const LocalTensor<Key> keys = src.data[call * cover.keys.callLanes];
    AscendC::Compare(hits[call * cover.maskBytes], keys, best[call * cover.best.callLanes], kEqual, kLanes, repeats,
                     StridesOf(kPacked, cover.keys, cover.best));
    if (!hasNan) continue;
    AscendC::Compare(numbers[call * cover.maskBytes], keys, keys, kEqual, kLanes, repeats,
                     StridesOf(kPacked, cover.keys, cover.keys));
  }
  AscendC::PipeBarrier<PIPE_V>();
  if (hasNan) AddMissing(hits, numbers, cover.calls * cover.maskBytes * 8);
}

// Rows like the keys', in kArgWork, with each hit's entry of kArgLaneNumbers, and elsewhere a number that loses to all.
// Sync: finished on return.
template <class Key>
__aicore__ inline Rows<NumberOf<Key>> NumberHits(uint32_t pitch, const Cover& cover, uint32_t length, bool last,
                                                 const Buffers& buffers) {
  using Number = NumberOf<Key>;
  constexpr auto kOrScalar = AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  constexpr uint32_t kLanes = kRepeatLanes<Key>;
  const Rows<Number> candidates{buffers.Get<Number>(kArgWork), pitch};
  const auto loser = static_cast<Number>(last ? -1.0F : 32768.0F);
  for (uint32_t call = 0; call < cover.calls; ++call) {
    const uint32_t lane = call * cover.numbers.callLanes;
    const LocalTensor<Number> dst = candidates.data[call * cover.keys.callLanes];
    const LocalTensor<Number> numbers = buffers.Get<Number>(kArgLaneNumbers)[lane];
    const Bytes hits = buffers.Mask(0)[call * cover.maskBytes];
    if (cover.numbers.callLanes == 0) {
      AscendC::Select(dst, hits, numbers, loser, kOrScalar, length);
    } else {
      const uint64_t lanes = cover.numbers.callLanes == kLanes ? Smaller(length - lane, kLanes) : kLanes;
      AscendC::Select(dst, hits, numbers, loser, kOrScalar, lanes, static_cast<uint8_t>(cover.repeats),
                      StridesOf(cover.keys, cover.numbers, cover.numbers));
    }
  }
  AscendC::PipeBarrier<PIPE_V>();
  return candidates;
}

}  // namespace ascend_reduce::kernel::arg
