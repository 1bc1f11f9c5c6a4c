// Sums of rows of float. They add in a tree, so the rounding error grows only with the logarithm of the length.
#pragma once

#include "reduce_vertical.h"
#include "sum_scratch.h"

namespace ascend_reduce::kernel {

// The operation that makes Combine2D add.
struct Addition {
  template <class Lanes>
  __aicore__ static void Combine(const Lanes& dst, const Lanes& a, const Lanes& b, int32_t count) {
    Add(dst, a, b, count);
  }
  template <class Lanes>
  __aicore__ static void Combine(const Lanes& dst, const Lanes& a, const Lanes& b, uint64_t lanes, uint8_t repeats,
                                 const BinaryRepeatParams& strides) {
    Add(dst, a, b, lanes, repeats, strides);
  }
};

// Gives eight results for each of `repeats` rows of one repeat: the sums of the lanes in `pattern`, block by block. The
// result of a block that has no such lane is not written.
__aicore__ inline void SumBlocks(const Floats& dst, const Rows<float>& src, uint32_t repeats, uint64_t pattern) {
  LaneSelection lanes = LaneRange(0, kRepeatWords, pattern);
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    BlockReduceSum(dst[done * kRepeatBlocks], src.Row(done), ScalarMin(repeats - done, kMaxRepeats), lanes.bits, 1, 1,
                   src.PitchBlocks());
  }
  PipeBarrier<PIPE_V>();
}

// dst[row] = the sum of the first `length` lanes of each row. It overwrites `src`, and writes whole blocks of `dst`.
__aicore__ inline void SumRows(const Floats& dst, Rows<float> src, uint32_t rows, uint32_t length, Scratch scratch) {
  constexpr uint64_t kFirstOfEachBlock = 0x0101010101010101;
  while (length > kRepeatWords) {
    if (length % kRepeatWords == 0 && (rows == 1 || src.pitch == length)) {
      length /= kBlockWords;
      const Floats sums = scratch.Take<float>(rows * length);
      SumBlocks(sums, {src.data, kRepeatWords}, rows * length / kRepeatBlocks, kAllLanes);
      src = {sums, length};
    } else {
      const uint32_t kept = RoundUp(CeilDiv(length, 2U), kRepeatWords);
      Combine2D(Addition(), src, src.From(kept), src, rows, length - kept);
      length = kept;
    }
  }
  if (src.pitch != kBlockWords) {
    const Floats sums = scratch.Take<float>(rows * kBlockWords);
    SumBlocks(sums, src, rows, BitsBelow(length));
    src = {sums, kBlockWords};
    length = CeilDiv(length, kBlockWords);
  }
  SumBlocks(dst, {src.data, kRepeatWords}, CeilDiv(rows, kRepeatBlocks), BitsBelow(length) * kFirstOfEachBlock);
}

}  // namespace ascend_reduce::kernel
