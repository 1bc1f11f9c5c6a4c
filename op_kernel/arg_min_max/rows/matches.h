// Finds the first or the last lane of each row that has the row's best key, with plain comparisons.
//
// A *match* is a lane that equals its row's best key, or is NaN, which makes the best key NaN too. Select replaces each
// match by the number of its lane, and every other lane by a number that loses. A reduction then picks the winner:
//
//   keys      3    7    2    7        best key 7
//   numbers  +inf  1   +inf  3        the least is 1, the first match
//
// Select and the reductions take only floats. So a lane number n is the float whose bits are kFirstNumber + n. Positive
// floats order like their bits, and a half holds far more numbers this way than as values.
#pragma once

#include "../../common/tile/fill.h"
#include "../../common/tile/index_math.h"
#include "../../common/tile/masks.h"
#include "../../common/tile/reduce_horizontal.h"
#include "tiling.h"

namespace ascend_reduce::kernel::arg {

template <class Key>
constexpr BitsOf<Key> kFirstNumber = sizeof(Key) == 2 ? 0x0400 : 0x00800000;  // This is the least normal float.

// Turns lane numbers into int32 positions. It overwrites the numbers.
template <class Number>
__aicore__ inline void NumbersToPositions(const Ints& positions, const LocalTensor<Number>& numbers, uint32_t count) {
  if constexpr (sizeof(Number) == 2) {
    Adds(As<int16_t>(numbers), As<int16_t>(numbers), static_cast<int16_t>(-kFirstNumber<Number>), count);
    PipeBarrier<PIPE_V>();
    Cast(As<float>(positions), As<int16_t>(numbers), RoundMode::CAST_NONE, count);
    PipeBarrier<PIPE_V>();
    Cast(positions, As<float>(positions), RoundMode::CAST_RINT, count);
    PipeBarrier<PIPE_V>();
  } else {
    AddScalar(positions, As<int32_t>(numbers), -kFirstNumber<Number>, count);
  }
}

// The matches of up to kCompareBatch repeats of rows. One instruction covers one whole row, the same repeat of all
// rows, or, for rows of a few whole blocks, the same block of all rows.
template <class Key>
class Matches {
 public:
  using Number = FloatOf<Key>;

  // `best` has one block for each row, which each block of the row is compared with. Compare reads to the end of each
  // row's last repeat, or `byBlock` to the next multiple of 8 rows. The matches stay in scratch.
  __aicore__ Matches(const Rows<Key>& src, uint32_t rows, uint32_t length, const LocalTensor<Key>& best, bool byBlock,
                     bool mayHaveNan, Scratch& scratch)
      : rows_(rows), length_(length), byBlock_(byBlock) {
    const uint32_t rowRepeats = CeilDiv(length, kLanes);
    const uint32_t pitch = src.PitchBlocks();
    rowByRow_ = !byBlock && ComparesRowByRow(rows, rowRepeats, pitch);
    instructions_ = byBlock ? pitch : rowByRow_ ? rows : rowRepeats;
    repeats_ = byBlock ? CeilDiv(rows, kRepeatBlocks) : rowByRow_ ? rowRepeats : rows;
    maskPitch_ = RoundUp(repeats_ * kLanes / 8, kBlockBytes);
    masks_ = scratch.Take(instructions_ * maskPitch_);
    const Bytes isNumber = scratch.Rest();
    const uint8_t blockStride = byBlock ? pitch : 1;
    const uint8_t repeatStride = byBlock ? pitch * kRepeatBlocks : rowByRow_ ? kRepeatBlocks : pitch;
    const BinaryRepeatParams withBest(1, blockStride, byBlock ? 1 : 0, kRepeatBlocks, repeatStride,
                                      byBlock     ? kRepeatBlocks
                                      : rowByRow_ ? 0
                                                  : 1);
    const BinaryRepeatParams withItself(1, blockStride, blockStride, kRepeatBlocks, repeatStride, repeatStride);
    for (uint32_t i = 0; i < instructions_; ++i) {
      const LocalTensor<Key> keys = rowByRow_ ? src.Row(i) : src.data[FirstLane(i)];
      Compare(Mask(i), keys, best[rowByRow_ ? i * kBlock : 0], CMPMODE::EQ, uint64_t{kLanes}, repeats_, withBest);
      if (mayHaveNan)
        Compare(isNumber[i * maskPitch_], keys, keys, CMPMODE::EQ, uint64_t{kLanes}, repeats_, withItself);
    }
    PipeBarrier<PIPE_V>();
    if (mayHaveNan) OrNotMask(masks_, isNumber, instructions_ * maskPitch_ * 8);
  }

  // How many lanes each row of SelectNumbers has.
  __aicore__ uint32_t NumbersLength() const { return byBlock_ ? kBlock : ScalarMin(length_, kLanes); }

  // For each row, one repeat or block of lane numbers, in scratch. Each lane has the best number among the matches that
  // stand in that lane of the row's repeats or blocks. `order` says which number is best.
  __aicore__ Rows<Number> SelectNumbers(Order order, const LocalTensor<Number>& numbers, uint32_t pitch,
                                        Scratch& scratch) const {
    const Rows<Number> dst{scratch.Take<Number>(RoundUp(rows_, byBlock_ ? kRepeatBlocks : 1) * pitch), pitch};
    const auto loser = static_cast<Number>(FloatFromBits(order.Identity<float>()));
    if (rowByRow_) {
      SelectRowByRow(order, dst, numbers, loser, scratch);
      return dst;
    }
    // All instructions write the same lanes, so the one whose matches should win comes last.
    const uint8_t dstStride = byBlock_ ? kRepeatBlocks : dst.PitchBlocks();
    const uint8_t numberStride = byBlock_ ? 0 : 1;
    for (uint32_t done = 0; done < instructions_; ++done) {
      const uint32_t i = order.max ? done : instructions_ - 1 - done;
      const uint64_t lanes = byBlock_ ? kLanes : ScalarMin(length_ - FirstLane(i), kLanes);
      const bool writesAll = done == 0 && (lanes == kLanes || instructions_ == 1);
      if (writesAll) {
        Select(dst.data, Mask(i), numbers[FirstLane(i)], loser, SELMODE::VSEL_TENSOR_SCALAR_MODE, lanes, repeats_,
               BinaryRepeatParams(1, numberStride, numberStride, dstStride, 0, 0));
      } else {
        if (done == 0) FillBits(dst.data, order.Identity<Number>(), rows_ * pitch);
        Select(dst.data, Mask(i), numbers[FirstLane(i)], dst.data, SELMODE::VSEL_TENSOR_TENSOR_MODE, lanes, repeats_,
               BinaryRepeatParams(1, numberStride, 1, dstStride, 0, dstStride));
      }
      PipeBarrier<PIPE_V>();
    }
    return dst;
  }

 private:
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;
  static constexpr uint32_t kBlock = kBlockLanes<Key>;

  __aicore__ Bytes Mask(uint32_t instruction) const { return masks_[instruction * maskPitch_]; }

  // The lane of each row at which an instruction over all rows starts. If it can, a short last repeat starts early, so
  // that it is whole.
  __aicore__ uint32_t FirstLane(uint32_t instruction) const {
    if (byBlock_) return instruction * kBlock;
    return instruction > 0 && length_ % kBlock == 0 ? ScalarMin(instruction * kLanes, length_ - kLanes)
                                                    : instruction * kLanes;
  }

  __aicore__ void SelectRowByRow(Order order, const Rows<Number>& dst, const LocalTensor<Number>& numbers, Number loser,
                                 Scratch scratch) const {
    const LocalTensor<Number> selected = scratch.Take<Number>(length_);
    for (uint32_t row = 0; row < rows_; ++row) {
      Select(selected, Mask(row), numbers, loser, SELMODE::VSEL_TENSOR_SCALAR_MODE, length_);
      PipeBarrier<PIPE_V>();
      ReduceStrided<Number>(order, {dst.Row(row), 0}, {selected, 0}, {1, length_, kLanes}, scratch);
    }
  }

  uint32_t rows_;
  uint32_t length_;
  bool byBlock_;
  bool rowByRow_;
  uint32_t instructions_;
  uint8_t repeats_;
  uint32_t maskPitch_;  // Each instruction has this many bytes of masks_.
  Bytes masks_;
};

}  // namespace ascend_reduce::kernel::arg
