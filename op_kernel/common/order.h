// The direction of an operator. Kernels speak only of the better and the worse, so max and min are one piece of code.
#pragma once

#include "basics.h"

namespace ascend_reduce::kernel {

// The bits of a float infinity. Constants are bits, because the scalar pipe has no arithmetic for half.
constexpr int32_t kInfinityBits = 0x7F800000;

// The direction is a value. That costs one scalar branch for each instruction, and the code exists only once.
// All its instructions let NaN win. Sync: no barrier follows them.
struct Order {
  bool max;

  // The bits of the value that never beats another. For floats it is an infinity, because a finite value would beat a
  // row of infinities.
  template <class Lane>
  __aicore__ BitsOf<Lane> Identity() const {
    if constexpr (sizeof(Lane) == 2)
      return kIsFloat<Lane> ? (max ? -0x400 : 0x7C00) : (max ? INT16_MIN : INT16_MAX);
    else
      return kIsFloat<Lane> ? (max ? -0x800000 : kInfinityBits) : (max ? INT32_MIN : INT32_MAX);
  }

  template <class Number>
  __aicore__ bool Beats(Number a, Number b) const {
    return max ? a > b : a < b;
  }

  // The modes of Compare for "the first is better", and for "the first is better or equal".
  __aicore__ CMPMODE Better(bool orEqual = false) const {
    return max ? (orEqual ? CMPMODE::GE : CMPMODE::GT) : (orEqual ? CMPMODE::LE : CMPMODE::LT);
  }

  // dst = the better of a and b, in each of `count` lanes.
  template <class Lane>
  __aicore__ void Combine(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& a, const LocalTensor<Lane>& b,
                          int32_t count) const {
    max ? Max(dst, a, b, count) : Min(dst, a, b, count);
  }

  // dst = the better of a and b, in the first `lanes` lanes of each repeat.
  template <class Lane>
  __aicore__ void Combine(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& a, const LocalTensor<Lane>& b,
                          uint64_t lanes, uint8_t repeats, const BinaryRepeatParams& strides) const {
    max ? Max(dst, a, b, lanes, repeats, strides) : Min(dst, a, b, lanes, repeats, strides);
  }

  // Reduces the selected lanes of each of `repeats` rows of half or float to one result, at 7 cycles a row. Results are
  // `dstStride` results apart. With `withIndex` a result is two lanes: the value, and the number of its lane.
  template <class Lane>
  __aicore__ void WholeReduce(const LocalTensor<Lane>& dst, const Rows<Lane>& src, uint32_t repeats,
                              LaneSelection lanes, uint32_t dstStride = 1, bool withIndex = false) const {
    const ReduceOrder format = withIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
    for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
      const LocalTensor<Lane> to = dst[done * dstStride * (withIndex ? 2 : 1)];
      const int32_t count = ScalarMin(repeats - done, kMaxRepeats);
      max ? WholeReduceMax(to, src.Row(done), lanes.bits, count, dstStride, 1, src.PitchBlocks(), format)
          : WholeReduceMin(to, src.Row(done), lanes.bits, count, dstStride, 1, src.PitchBlocks(), format);
    }
  }

  // Reduces each block of `repeats` rows of one repeat to one result, at 1 cycle a row for float and 7 for half. Only
  // the lanes in `pattern` take part. The eight results of a row are adjacent, and start 8 x `dstStride` lanes apart.
  template <class Lane>
  __aicore__ void BlockReduce(const LocalTensor<Lane>& dst, const Rows<Lane>& src, uint32_t repeats,
                              uint64_t pattern = kAllLanes, uint32_t dstStride = 1) const {
    LaneSelection lanes = LaneRange(0, kRepeatLanes<Lane>, pattern);
    for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
      const LocalTensor<Lane> to = dst[done * dstStride * kRepeatBlocks];
      const int32_t count = ScalarMin(repeats - done, kMaxRepeats);
      max ? BlockReduceMax(to, src.Row(done), count, lanes.bits, dstStride, 1, src.PitchBlocks())
          : BlockReduceMin(to, src.Row(done), count, lanes.bits, dstStride, 1, src.PitchBlocks());
    }
  }
};

__aicore__ inline Order MaxOrder() { return {true}; }
__aicore__ inline Order MinOrder() { return {false}; }

}  // namespace ascend_reduce::kernel
