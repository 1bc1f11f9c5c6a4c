// Which lanes of each row hold its best key, as lane numbers that a reduction can choose among.
#pragma once

#include "masks.h"

namespace ascend_reduce::kernel::arg {

// The float type as wide as a key. Half counts exactly to 2048, which is more than any row that is searched in it.
template <class Key>
using NumberOf = typename MoverOf<sizeof(Key)>::Type;

// How calls cover the rows: one for each row, or one for each strip of one repeat, whichever takes fewer.
struct Cover {
  bool byRows;
  uint32_t calls;
  uint8_t repeats;
  uint8_t repeatBlocks;
  uint32_t callLanes;  // from one call's first key to the next's
  uint32_t maskBytes;  // for each call
};

template <class Key>
__aicore__ inline Cover CoverOf(const Rows<Key>& src, uint32_t rows, uint32_t length) {
  constexpr uint32_t kLanes = kRepeatLanes<Key>;
  const uint32_t strips = CeilDiv(length, kLanes);
  const bool byRows = rows < strips || src.PitchBlocks() > kMaxStrideBlocks;
  const uint32_t repeats = byRows ? strips : rows;
  return {byRows,
          byRows ? rows : strips,
          static_cast<uint8_t>(repeats),
          static_cast<uint8_t>(byRows ? kRepeatBlocks : src.PitchBlocks()),
          byRows ? src.pitch : kLanes,
          RoundUp(repeats * kLanes / 8, kBlockBytes)};
}

// Mask 0 = the hits: lanes that equal their row's block of kArgRowBlocks, or are NaN, which makes the best key NaN too.
// Sync: finished on return.
template <class Key>
__aicore__ inline void MarkHits(const Rows<Key>& src, const Cover& cover, bool hasNan, const Buffers& buffers) {
  constexpr auto kEqual = AscendC::CMPMODE::EQ;
  constexpr uint64_t kLanes = kRepeatLanes<Key>;
  const Bytes hits = buffers.Mask(0);
  const Bytes numbers = buffers.Mask(1);
  const Rows<Key> best{buffers.Get<Key>(kArgRowBlocks), cover.byRows ? kBlockLanes<Key> : 0};
  const uint8_t step = cover.repeatBlocks;
  for (uint32_t call = 0; call < cover.calls; ++call) {
    const LocalTensor<Key> keys = src.data[call * cover.callLanes];
    AscendC::Compare(hits[call * cover.maskBytes], keys, best.Row(call), kEqual, kLanes, cover.repeats,
                     AscendC::BinaryRepeatParams(1, 1, 0, kRepeatBlocks, step, cover.byRows ? 0 : 1));
    if (!hasNan) continue;
    AscendC::Compare(numbers[call * cover.maskBytes], keys, keys, kEqual, kLanes, cover.repeats,
                     AscendC::BinaryRepeatParams(1, 1, 1, kRepeatBlocks, step, step));
  }
  AscendC::PipeBarrier<PIPE_V>();
  if (hasNan) AddMissing(hits, numbers, cover.calls * cover.maskBytes * 8);
}

// Rows like `src`, in kArgWork, with each hit's entry of kArgLaneNumbers, and elsewhere a number that loses to all.
// At most 255 rows. Compare reads to the end of a row's last repeat. Sync: finished on return.
template <class Key>
__aicore__ inline Rows<NumberOf<Key>> NumberHits(const Rows<Key>& src, uint32_t rows, uint32_t length, bool last,
                                                 bool hasNan, const Buffers& buffers) {
  using Number = NumberOf<Key>;
  constexpr auto kOrScalar = AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  const Cover cover = CoverOf(src, rows, length);
  const Rows<Number> candidates{buffers.Get<Number>(kArgWork), src.pitch};
  const LocalTensor<Number> numbers = buffers.Get<Number>(kArgLaneNumbers);
  const auto loser = static_cast<Number>(last ? -1.0F : 32768.0F);
  MarkHits(src, cover, hasNan, buffers);
  for (uint32_t call = 0; call < cover.calls; ++call) {
    const uint32_t lane = call * cover.callLanes;
    const Bytes hits = buffers.Mask(0)[call * cover.maskBytes];
    if (cover.byRows) {
      AscendC::Select(candidates.data[lane], hits, numbers, loser, kOrScalar, length);
    } else {
      AscendC::Select(candidates.data[lane], hits, numbers[lane], loser, kOrScalar,
                      uint64_t{Smaller(length - lane, kRepeatLanes<Key>)}, cover.repeats,
                      AscendC::BinaryRepeatParams(1, 1, 1, cover.repeatBlocks, 0, 0));
    }
  }
  AscendC::PipeBarrier<PIPE_V>();
  return candidates;
}

}  // namespace ascend_reduce::kernel::arg
