// Reductions along rows, in a direction chosen at run time. Those by blocks take up to 255 repeats at a time.
#pragma once

#include "../common/keys/words.h"
#include "../common/tile/reduce_horizontal.h"
#include "goal.h"

namespace ascend_reduce::kernel::arg {

using AscendC::ReduceOrder;

// One result for each repeat, `dstPitch` results apart. `mask` is a count of lanes or two words of bits. Sync: none.
template <class Key, class Mask>
__aicore__ inline void ReduceRepeats(const LocalTensor<Key>& dst, uint32_t dstPitch, const Rows<Key>& src,
                                     uint32_t repeats, Mask mask, bool max, ReduceOrder order) {
  const uint32_t step = order == ReduceOrder::ORDER_ONLY_VALUE ? dstPitch : 2 * dstPitch;
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    const uint32_t count = ScalarMin(repeats - done, kMaxRepeats);
    if (max) {
      Greatest::BestOfRepeats(dst[done * step], src.Row(done), mask, count, src.PitchBlocks(), dstPitch, order);
    } else {
      Least::BestOfRepeats(dst[done * step], src.Row(done), mask, count, src.PitchBlocks(), dstPitch, order);
    }
  }
}

// The bits of every `stride`th of the first `count` lanes, up to 64, ending with the last. `stride` is 1 or 2.
__aicore__ inline uint64_t StridedLanes(uint32_t count, uint32_t stride) {
  return BitsBelow(static_cast<int32_t>(count)) & (stride == 1 ? ~uint64_t{0} : kOddLanes);
}

// Eight results for each whole repeat, `dstPitch` eights apart. With a stride of 2, of the odd lanes only. Sync: none.
template <uint32_t kStride = 1, class Key>
__aicore__ inline void ReduceBlocks(const LocalTensor<Key>& dst, uint32_t dstPitch, const Rows<Key>& src,
                                    uint32_t repeats, bool max) {
  uint64_t lanes[] = {StridedLanes(64, kStride), sizeof(Key) == 2 ? ~uint64_t{0} : 0};
  if (max) {
    Greatest::BestOfBlocks(dst, src.data, lanes, repeats, src.PitchBlocks(), dstPitch);
  } else {
    Least::BestOfBlocks(dst, src.data, lanes, repeats, src.PitchBlocks(), dstPitch);
  }
}

// A group is one repeat of a row, or what is left at its end. `dst` gets a result for each group: one lane, or two
// with its index. Calls run along the rows unless across takes far fewer. Sync: finished on return.
template <class Key>
__aicore__ inline void ReduceGroups(const Rows<Key>& dst, const Rows<Key>& src, uint32_t rows, uint32_t length,
                                    bool max, ReduceOrder order) {
  constexpr int32_t kLanes = kRepeatLanes<Key>;
  const uint32_t width = order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : 2;
  const uint32_t whole = length / kLanes;
  uint32_t first = 0;
  if (src.pitch == whole * kLanes && dst.pitch == whole * width) {
    ReduceRepeats(dst.data, 1, {src.data, kLanes}, rows * whole, kLanes, max, order);
    first = whole;
  } else if (rows < 2 * whole) {
    for (uint32_t row = 0; row < rows; ++row) {
      ReduceRepeats(dst.Row(row), 1, {src.Row(row), kLanes}, whole, kLanes, max, order);
    }
    first = whole;
  }
  for (uint32_t group = first; group * kLanes < length; ++group) {
    const auto lanes = static_cast<int32_t>(ScalarMin(length - group * kLanes, kLanes));
    ReduceRepeats(dst.data[group * width], dst.pitch / width, src.From(group * kLanes), rows, lanes, max, order);
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// The bits of the best of one repeat's half or float `lanes`, for a scalar decision. `spare` holds a block.
// Sync: finished on return.
template <class Key, class Mask>
__aicore__ inline typename LaneTraits<Key>::Bits BitsOfBestInRepeat(const LocalTensor<Key>& repeat, Mask lanes,
                                                                    bool max, const LocalTensor<Key>& spare) {
  ReduceRepeats(spare, 1, {repeat, kRepeatLanes<Key>}, 1, lanes, max, ReduceOrder::ORDER_ONLY_VALUE);
  SYNC_PIPES(V_S);
  const auto bits = As<typename LaneTraits<Key>::Bits>(spare).GetValue(0);
  SYNC_PIPES(S_V);
  return bits;
}

// The same of any `count` lanes, which are lost.
template <class Key>
__aicore__ inline typename LaneTraits<Key>::Bits BitsOfBest(const LocalTensor<Key>& lanes, uint32_t count, bool max,
                                                            const LocalTensor<Key>& spare) {
  constexpr uint32_t kLanes = kRepeatLanes<Key>;
  if (count > kLanes) Accumulate(EitherPicker<Key>(max), {lanes, 0}, {lanes[kLanes], 0}, {1, count - kLanes, kLanes});
  return BitsOfBestInRepeat(lanes, static_cast<int32_t>(ScalarMin(count, kLanes)), max, spare);
}

// Max, Min and the reductions give the very bits of a winner only if it is neither NaN nor zero. The least magnitude is
// zero if any is, and NaN if any is. `spare` holds `count` lanes and a block. Sync: finished on return.
template <class Key>
__aicore__ inline bool AllNonzeroNumbers(const LocalTensor<Key>& keys, uint32_t count, const LocalTensor<Key>& spare) {
  const LocalTensor<Key> magnitudes = spare[kBlockLanes<Key>];
  AscendC::Abs(magnitudes, keys, static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
  const auto least = BitsOfBest(magnitudes, count, false, spare);
  return least > 0 && least <= LaneTraits<Key>::template kWorst<Least>;
}

// dst[row] = the best of the first `length` lanes of each row, at most one repeat. The vector unit cannot do that for
// integers, so their rows are folded to one block and transposed, in `spare`.
// Sync: finished on return.
template <class Key>
__aicore__ inline void BestOfShortRows(const LocalTensor<Key>& dst, const Rows<Key>& src, uint32_t rows,
                                       uint32_t length, bool max, const LocalTensor<Key>& spare) {
  if constexpr (LaneTraits<Key>::kIsFloat) {
    ReduceRepeats(dst, 1, src, rows, static_cast<int32_t>(length), max, ReduceOrder::ORDER_ONLY_VALUE);
    AscendC::PipeBarrier<PIPE_V>();
  } else {
    constexpr uint32_t kBlock = kBlockLanes<Key>;
    const EitherPicker<Key> picker(max);
    const LocalTensor<Key> rest = spare[RoundUp(rows, kStrips) * kBlock];
    ReduceStrided(picker, {spare, kBlock}, src, {rows, ScalarMax(length, kBlock), kBlock}, rest);
    BestOfIntegerBlocks(picker, dst, spare, rows, ScalarMin(length, kBlock), rest);
  }
}

// The same for half or float rows of a few whole blocks with no gaps, eight to a repeat. `spare` holds a block a row.
// Sync: finished on return.
template <class Key>
__aicore__ inline void BestOfWholeBlocks(const LocalTensor<Key>& dst, const Rows<Key>& src, uint32_t rows, bool max,
                                         const LocalTensor<Key>& spare) {
  constexpr uint32_t kBlock = kBlockLanes<Key>;
  const uint32_t repeats = CeilDiv(rows, kRepeatBlocks);
  if (src.pitch > kBlock) {
    ReduceStrided(EitherPicker<Key>(max), {spare, kBlock}, src, {repeats * kRepeatBlocks, src.pitch, kBlock}, spare);
  }
  ReduceBlocks(dst, 1, {src.pitch > kBlock ? spare : src.data, kRepeatLanes<Key>}, repeats, max);
  AscendC::PipeBarrier<PIPE_V>();
}

// The best key of each group. The rest of each row of `dst` becomes garbage. For float, two reductions by blocks take a
// sixth of the time of one by repeats; `spare` holds a block for each lane of `dst`. With a stride of 2, only the odd
// lanes are keys. Sync: finished on return.
template <uint32_t kStride, class Key>
__aicore__ inline void BestOfGroups(const Rows<Key>& dst, const Rows<Key>& src, uint32_t rows, uint32_t length,
                                    bool max, const LocalTensor<Key>& spare) {
  if constexpr (sizeof(Key) == 2) {
    ReduceGroups(dst, src, rows, length, max, ReduceOrder::ORDER_ONLY_VALUE);
  } else {
    constexpr uint32_t kLanes = kRepeatLanes<Key>;
    const Rows<Key> blocks{spare, dst.pitch * kRepeatBlocks};
    const uint32_t whole = length / kLanes;
    const uint32_t together = src.pitch == length && length == dst.pitch * kLanes ? kMaxRepeats / whole : 1;
    if (rows < 2 * whole * together) {
      for (uint32_t row = 0; row < rows; row += together) {
        ReduceBlocks<kStride>(blocks.Row(row), 1, {src.Row(row), kLanes}, ScalarMin(rows - row, together) * whole, max);
      }
    } else {
      for (uint32_t group = 0; group < whole; ++group) {
        ReduceBlocks<kStride>(spare[group * kRepeatBlocks], dst.pitch, src.From(group * kLanes), rows, max);
      }
    }
    AscendC::PipeBarrier<PIPE_V>();
    ReduceBlocks(dst.data, 1, {spare, kLanes}, rows * dst.pitch / kRepeatBlocks, max);
    AscendC::PipeBarrier<PIPE_V>();
    if (length % kLanes == 0) return;
    uint64_t rest[] = {StridedLanes(length % kLanes, kStride), 0};
    ReduceRepeats(dst.data[whole], dst.pitch, src.From(whole * kLanes), rows, rest, max, ReduceOrder::ORDER_ONLY_VALUE);
    AscendC::PipeBarrier<PIPE_V>();
  }
}

}  // namespace ascend_reduce::kernel::arg
