// Which lanes of each row hold its best key, as lane numbers that a reduction can choose among.
#pragma once

#include "../../common/tile/masks.h"

namespace ascend_reduce::kernel::arg {

// The float type as wide as a key. Half counts exactly to 2048, which is more than any row that is searched in it.
template <class Key>
using NumberOf = MoverOf<Key>;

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
struct CallLayout {
  uint32_t calls;
  uint32_t repeats;
  Walk keys;
  Walk best;
  Walk numbers;
  uint32_t maskBytes;               // for each call
  uint32_t lastStart = UINT32_MAX;  // where it can, a short last repeat of a row starts early, so as to be whole

  __aicore__ uint32_t Start(const Walk& walk, uint32_t call) const {
    return ScalarMin(call * walk.callLanes, lastStart);
  }
};

template <class Key>
__aicore__ inline CallLayout CoverOf(const Rows<Key>& src, uint32_t rows, uint32_t length, bool byBlocks) {
  constexpr uint32_t kLanes = kRepeatLanes<Key>;
  constexpr uint32_t kBlock = kBlockLanes<Key>;
  const uint32_t strips = CeilDiv(length, kLanes);
  const auto pitch = static_cast<uint8_t>(src.PitchBlocks());
  CallLayout cover{strips, rows, {kLanes, 1, pitch}, {0, 0, 1}, {kLanes, 1, 0}, 0};
  if (byBlocks) {
    const Walk keys{kBlock, pitch, static_cast<uint8_t>(pitch * kRepeatBlocks)};
    cover = {pitch, CeilDiv(rows, kRepeatBlocks), keys, {0, 1, kRepeatBlocks}, {kBlock, 0, 0}, 0};
  } else if (rows < strips || src.PitchBlocks() > kMaxStrideBlocks) {
    cover = {rows, strips, {src.pitch, 1, kRepeatBlocks}, {kBlock, 0, 0}, {0, 1, kRepeatBlocks}, 0};
  } else if (strips > 1 && length % kBlock == 0) {
    cover.lastStart = length - kLanes;
  }
  cover.maskBytes = RoundUp(cover.repeats * kLanes / 8, kBlockBytes);
  return cover;
}

// Mask 0 = the hits: lanes that equal their row's block of kArgRowBlocks, or are NaN, which makes the best key NaN too.
// Compare reads to the end of a row's last repeat, or by blocks to the next multiple of 8 rows.
// Sync: finished on return.
template <class Key>
__aicore__ inline void MarkHits(const Rows<Key>& src, const CallLayout& cover, bool hasNan, const Buffers& buffers) {
  constexpr auto kEqual = AscendC::CMPMODE::EQ;
  constexpr Walk kPacked{0, 1, kRepeatBlocks};
  constexpr uint64_t kLanes = kRepeatLanes<Key>;
  const Bytes hits = buffers.Mask(0);
  const Bytes numbers = buffers.Mask(1);
  const LocalTensor<Key> best = buffers.Get<Key>(kArgRowBlocks);
  const auto repeats = static_cast<uint8_t>(cover.repeats);
  for (uint32_t call = 0; call < cover.calls; ++call) {
    const LocalTensor<Key> keys = src.data[cover.Start(cover.keys, call)];
    AscendC::Compare(hits[call * cover.maskBytes], keys, best[call * cover.best.callLanes], kEqual, kLanes, repeats,
                     StridesOf(kPacked, cover.keys, cover.best));
    if (!hasNan) continue;
    AscendC::Compare(numbers[call * cover.maskBytes], keys, keys, kEqual, kLanes, repeats,
                     StridesOf(kPacked, cover.keys, cover.keys));
  }
  AscendC::PipeBarrier<PIPE_V>();
  if (hasNan) AddMissing(hits, numbers, cover.calls * cover.maskBytes * 8);
}

// Rows of lane numbers, of which the first `length` lanes count.
template <class Number>
struct Candidates {
  Rows<Number> rows;
  uint32_t length;
};

// In kArgWork: for each hit its entry of kArgLaneNumbers, and elsewhere a number that loses to all. If calls go across
// the rows, they all write the same repeat or block of a row, `pitch` apart, and the call whose hits win comes last.
// Sync: finished on return.
template <class Key>
__aicore__ inline Candidates<NumberOf<Key>> NumberHits(const CallLayout& cover, uint32_t length, uint32_t pitch,
                                                       bool last, const Buffers& buffers) {
  using Number = NumberOf<Key>;
  constexpr auto kOrScalar = AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  constexpr uint32_t kLanes = kRepeatLanes<Key>;
  const LocalTensor<Number> dst = buffers.Get<Number>(kArgWork);
  const LocalTensor<Number> numbers = buffers.Get<Number>(kArgLaneNumbers);
  const auto loser = static_cast<Number>(last ? -1.0F : 32768.0F);
  const uint32_t width = cover.numbers.callLanes;
  if (width == 0) {
    for (uint32_t row = 0; row < cover.calls; ++row) {
      AscendC::Select(dst[row * cover.keys.callLanes], buffers.Mask(0)[row * cover.maskBytes], numbers, loser,
                      kOrScalar, length);
    }
    AscendC::PipeBarrier<PIPE_V>();
    return {{dst, cover.keys.callLanes}, length};
  }
  const auto repeats = static_cast<uint8_t>(cover.repeats);
  const Walk to{0, 1, static_cast<uint8_t>(width == kLanes ? pitch / kBlockLanes<Key> : kRepeatBlocks)};
  for (uint32_t turn = 0; turn < cover.calls; ++turn) {
    const uint32_t call = last ? turn : cover.calls - 1 - turn;
    const uint32_t start = cover.Start(cover.numbers, call);
    const uint64_t lanes = width == kLanes ? ScalarMin(length - start, kLanes) : kLanes;
    const Bytes hits = buffers.Mask(0)[call * cover.maskBytes];
    if (turn == 0 && (lanes == kLanes || cover.calls == 1)) {
      AscendC::Select(dst, hits, numbers[start], loser, kOrScalar, lanes, repeats,
                      StridesOf(to, cover.numbers, cover.numbers));
    } else {
      if (turn == 0) {
        AscendC::Duplicate(dst, loser, static_cast<int32_t>(cover.repeats * pitch));
        AscendC::PipeBarrier<PIPE_V>();
      }
      AscendC::Select(dst, hits, numbers[start], dst, AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE, lanes, repeats,
                      StridesOf(to, cover.numbers, to));
    }
    AscendC::PipeBarrier<PIPE_V>();
  }
  return {{dst, width == kLanes ? pitch : width}, ScalarMin(length, width)};
}

}  // namespace ascend_reduce::kernel::arg
