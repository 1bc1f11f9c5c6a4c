// Vertical reductions of 64-bit keys, which lie in two planes of int32 words.
//
// The high words are reduced first. Then each low word whose high word lost is replaced by one that never wins, and the
// low words are reduced in the same way. That takes four passes over one plane, whatever the data. For a maximum:
//
//   high words    3  7  7  2    ->  7
//   low words     9  1  4  8    ->  MIN 1 4 MIN  ->  4
#pragma once

#include "../common/keys/words.h"
#include "../common/tile/reduce_vertical.h"

namespace ascend_reduce::kernel::reduce {

// AccumulateSlices pairs each lane of a source with its lane of the result. This class takes the place of an Order
// there, to reuse that traversal. With kReplaces false, it records in a mask where the source equals the result. With
// kReplaces true, a second traversal of the same shape replaces the source where that mask is clear.
// Compare reads whole repeats, so its operands must be readable to the end of their last one.
template <bool kReplaces>
class LowWordMasker {
 public:
  __aicore__ explicit LowWordMasker(const Bytes& masks) : masks_(masks) {}

  __aicore__ void Combine(const Ints& /*dst*/, const Ints& src, const Ints& result, uint64_t lanes, uint8_t repeats,
                          BinaryRepeatParams strides) const {
    const Bytes mask = masks_[used_];
    used_ += RoundUp(repeats * kRepeatWords / 8, kBlockBytes);
    if constexpr (kReplaces) {
      // Select writes over its source.
      strides.dstBlkStride = strides.src0BlkStride;
      strides.dstRepStride = strides.src0RepStride;
      Select(As<float>(src), mask, As<float>(src), As<float>(result), SELMODE::VSEL_TENSOR_TENSOR_MODE, lanes, repeats,
             strides);
    } else {
      // Compare packs its bits, and the vendor's documents differ on whether it reads the strides of its destination,
      // so it gets the default ones.
      strides.dstBlkStride = 1;
      strides.dstRepStride = kRepeatBlocks;
      Compare(mask, src, result, CMPMODE::EQ, lanes, repeats, strides);
    }
  }

  // A plane never has more repeats than one instruction takes.
  __aicore__ void Combine(const Ints& dst, const Ints& src, const Ints& result, uint32_t count) const {
    const uint32_t whole = RoundDown(count, kRepeatWords);
    if (whole > 0) Combine(dst, src, result, kRepeatWords, whole / kRepeatWords, {});
    if (whole < count) Combine(dst, src[whole], result[whole], count - whole, 1, {});
  }

 private:
  Bytes masks_;
  mutable uint32_t used_ = 0;
};

// One reduction of the rows of `src` to one slice each. With kIsDouble the keys are the bits of doubles, and the order
// is a maximum. Among negative doubles the least bits win, so their planes are reduced in both directions.
template <bool kIsDouble>
class Int64MinMax {
 public:
  // If it `accumulates`, the keys that `dst` already holds take part. Otherwise a row is at least one slice long.
  __aicore__ Int64MinMax(Order order, const ReduceShape& shape, bool accumulates, Scratch scratch)
      : order_(order),
        shape_(shape),
        count_(shape.rows * shape.width),
        accumulates_(accumulates),
        earlierHighs_(scratch.Take<int32_t>(count_)),
        losingLows_(scratch.Take<int32_t>(count_)),
        least_(scratch.Take<int32_t>(count_)),
        scratch_(scratch) {}

  // The rows of `src` are `pitch` apart. It overwrites their low words.
  __aicore__ void Run(const Planes<int32_t>& dst, const Planes<int32_t>& src, uint32_t pitch) const {
    if (accumulates_) AddScalar(earlierHighs_, dst[1], 0, count_);
    ReduceHighs(dst[1], {src[1], pitch});
    if (accumulates_) MaskLosingLows(dst[1], {earlierHighs_, 0}, {dst[0], 0}, {1, count_, count_});
    MaskLosingLows(dst[1], {src[1], pitch}, {src[0], pitch}, shape_);
    ReducePlane(dst[0], {src[0], pitch});
    if constexpr (kIsDouble) {
      TakeLeastWhereNot(dst[0], INT32_MIN);
      PipeBarrier<PIPE_V>();
    }
  }

 private:
  __aicore__ void Reduce(Order order, const Ints& dst, const Rows<int32_t>& src) const {
    if (accumulates_) return AccumulateSlices<int32_t>(order, {dst, shape_.width}, src, shape_);
    ReduceStrided<int32_t>(order, {dst, shape_.width}, src, shape_, scratch_);
  }

  // For doubles it also leaves the least words in least_.
  __aicore__ void ReducePlane(const Ints& dst, const Rows<int32_t>& src) const {
    if (kIsDouble && accumulates_) AddScalar(least_, dst, 0, count_);
    Reduce(order_, dst, src);
    if constexpr (kIsDouble) Reduce(MinOrder(), least_, src);
  }

  // Replaces `dst` by least_ where losingLows_ is not `positive`. Sync: no barrier follows.
  __aicore__ void TakeLeastWhereNot(const Ints& dst, int32_t positive) const {
    CompareLanes(scratch_.Rest(), losingLows_, CMPMODE::EQ, positive, count_);
    PipeBarrier<PIPE_V>();
    SelectLanes(dst, scratch_.Rest(), dst, least_, count_);
  }

  // It also sets losingLows_, which for each result is a low word that beats no other. For doubles that is INT32_MIN
  // if the result is positive, and INT32_MAX if it is negative.
  __aicore__ void ReduceHighs(const Ints& dst, const Rows<int32_t>& src) const {
    if constexpr (!kIsDouble) Duplicate(losingLows_, order_.Identity<int32_t>(), count_);
    ReducePlane(dst, src);
    if constexpr (kIsDouble) {
      ShiftRight(losingLows_, dst, 31, count_);
      PipeBarrier<PIPE_V>();
      TakeLeastWhereNot(dst, 0);
      AddScalar(losingLows_, losingLows_, INT32_MIN, count_);
    }
  }

  __aicore__ void MaskLosingLows(const Ints& bestHighs, const Rows<int32_t>& highs, const Rows<int32_t>& lows,
                                 const ReduceShape& shape) const {
    AccumulateSlices(LowWordMasker<false>(scratch_.Rest()), {bestHighs, shape.width}, highs, shape);
    AccumulateSlices(LowWordMasker<true>(scratch_.Rest()), {losingLows_, shape.width}, lows, shape);
  }

  Order order_;
  ReduceShape shape_;
  uint32_t count_;  // This is the number of results.
  bool accumulates_;
  Ints earlierHighs_;
  Ints losingLows_;
  Ints least_;
  Scratch scratch_;
};

}  // namespace ascend_reduce::kernel::reduce
