// All that a reduction needs to know of an element type: the way into lanes and back, and the picker for those lanes.
// Sync: every call is finished on return, but for Encode, whose slot a flag hands on.
#pragma once

#include "int64_min_max.h"
#include "tile_layout.h"

namespace ascend_reduce::kernel::reduce {

template <class T, class Direction, Coding kCoding = Element<T>::kCoding>
class Codec {
 public:
  using Lane = LaneOf<T>;
  using Lanes = LocalTensor<Lane>;
  using Picker = LanePicker<Lane, Direction>;

  __aicore__ Codec(const Lanes& scratch, const ReduceBuffers& buffers) : scratch_(scratch), buffers_(buffers) {}

  __aicore__ Picker MakePicker() const { return {}; }

  __aicore__ void FillWorst(const Lanes& dst, uint32_t count) const {
    FillBits(dst, LaneTraits<Lane>::template kWorst<Direction>, count);
  }

  __aicore__ Lanes Decode(const Bytes& tile, uint32_t count, bool /*shuffles*/) const {
    return Widen<T>(scratch_, tile, count);
  }

  // Decodes `rows` and transposes them, so that each takes one lane of `width`.
  __aicore__ Lanes Turn(const Bytes& tile, const Extent& rows, uint32_t width) const {
    const Lanes turned = scratch_[buffers_.work];
    if constexpr (sizeof(T) == 1) {
      RowsToColumns(turned, width, Widen<T>(scratch_, tile, rows.Lanes()), rows.pitch, rows.count, rows.length);
      return turned;
    } else {  // elements that can be transposed as they are move the fewest bytes
      RowsToColumns(As<T>(turned), width, As<T>(tile), rows.pitch, rows.count, rows.length);
      return Widen<T>(scratch_, As<uint8_t>(turned), rows.length * width);
    }
  }

  // Where to put the results that are bound for `slot`.
  __aicore__ Lanes Results(const Bytes& slot) const {
    return kCoding == Coding::kNative ? As<Lane>(slot) : scratch_[buffers_.result];
  }

  __aicore__ void Encode(const Bytes& slot, uint32_t count, bool /*shuffled*/) const {
    if constexpr (kCoding != Coding::kNative) Narrow<T>(slot, Results(slot), count);
  }

 private:
  Lanes scratch_;
  const ReduceBuffers& buffers_;
};

// The room after the two planes, which holds nothing from one call to the next.
__aicore__ inline Words WordSpare(const Words& scratch, const ReduceBuffers& buffers) {
  return scratch[2 * buffers.planeLanes];
}

// A key is an element's two words, with the top bit flipped in those that are unsigned. Doubles keep their bits, but
// change sign for a minimum, and every NaN gets the greatest high word.
template <class T, class Direction>
class Codec<T, Direction, Coding::kWords> {
  static constexpr bool kIsDouble = kWordOrder<T> == WordOrder::kFloat;
  static constexpr WordOrder kFlips = kIsDouble && !Direction::kIsMax ? WordOrder::kUnsigned : kWordOrder<T>;

 public:
  using Picker = Int64MinMax<Order<kIsDouble || Direction::kIsMax>, kIsDouble>;

  __aicore__ Codec(const Words& scratch, const ReduceBuffers& buffers)
      : scratch_(scratch), spare_(WordSpare(scratch, buffers)), gap_(buffers.planeLanes), result_(buffers.result) {}

  __aicore__ Picker MakePicker() const { return {gap_, spare_}; }

  __aicore__ void FillWorst(const Words& dst, uint32_t count) const {
    constexpr int32_t kWorst = LaneTraits<int32_t>::kWorst<typename Picker::Direction>;
    FillBits(dst, kWorst, count);
    FillBits(dst[gap_], kIsDouble ? kMinusInfinity : kWorst, count);
  }

  // If it `shuffles`, keys change places within each granule, which saves a transposition.
  __aicore__ Words Decode(const Bytes& tile, uint32_t count, bool shuffles) const {
    if (shuffles) {
      SplitWordsInAnyOrder(scratch_, gap_, tile, count);
    } else {
      SplitWords(scratch_, gap_, tile, count, spare_);
    }
    return MakeKeys(scratch_, count);
  }

  __aicore__ Words Turn(const Bytes& tile, const Extent& rows, uint32_t width) const {
    const Words words = As<int32_t>(tile);
    if (rows.pitch % kWordClasses == 0) {
      RowsToColumns(scratch_, width, words, 2 * rows.pitch, rows.count, 2 * rows.length, gap_);
      return MakeKeys(scratch_, rows.length * width);
    }
    // Every fourth row starts at the same place in a block. Each such class is transposed from that block on, as many
    // columns early as it has neighbours' elements in front. Each granule of 64 rows comes out shuffled.
    const uint32_t margin = (kWordClasses - 1) * width;
    for (uint32_t row = 0; row < ScalarMin(rows.count, kWordClasses); ++row) {
      const uint32_t lead = row * rows.pitch % kWordClasses;
      RowsToColumns(scratch_[margin - lead * width + row * kStrips], width, words[2 * (row * rows.pitch - lead)],
                    2 * kWordClasses * rows.pitch, CeilDiv(rows.count - row, kWordClasses), 2 * (lead + rows.length),
                    gap_, kSplitGranule);
    }
    return MakeKeys(scratch_[margin], rows.length * width);
  }

  __aicore__ Words Results(const Bytes& /*slot*/) const { return scratch_[result_]; }

  __aicore__ void Encode(const Bytes& slot, uint32_t count, bool shuffled) const {
    const Words keys = Results(slot);
    FlipUnsignedWords(kFlips, keys, gap_, RoundUp(count, kSplitGranule));
    if (shuffled) return JoinShuffledWords(slot, keys, gap_, count);
    JoinWords(slot, keys, gap_, count, spare_);
  }

 private:
  static constexpr int32_t kMinusInfinity = -0x100000;  // its high word

  __aicore__ Words MakeKeys(const Words& low, uint32_t count) const {
    const uint32_t whole = RoundUp(count, kSplitGranule);
    FlipUnsignedWords(kFlips, low, gap_, whole);
    if constexpr (kIsDouble) PromoteNans(low, static_cast<int32_t>(whole));
    return low;
  }

  // `sizes` is the high word made negative, with its lowest bit set if the low word has any: above kMinusInfinity for
  // just the NaNs. Only floats can be compared for order, so those sizes are moved to 1.0 and up.
  __aicore__ void PromoteNans(const Words& low, int32_t count) const {
    constexpr int32_t kOne = 0x3F800000;
    constexpr uint32_t kLanes = kRepeatLanes<int32_t>;
    const Words high = low[gap_];
    const Words greatest = spare_;
    const Words sizes = spare_[kLanes];
    const Bytes isNan = As<uint8_t>(sizes[count]);
    AscendC::Duplicate(greatest, INT32_MAX, kLanes);
    AscendC::Mins(sizes, low, INT32_MIN + 1, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Or(As<int16_t>(sizes), As<int16_t>(high), As<int16_t>(sizes), 2 * count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Adds(sizes, sizes, kOne - (kMinusInfinity + 1), count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::CompareScalar(isNan, As<float>(sizes), 1.0F, AscendC::CMPMODE::GE, count);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Select(As<float>(high), isNan, As<float>(greatest), As<float>(high), kPerLane, uint64_t{kLanes},
                    static_cast<uint8_t>(count / kLanes),
                    AscendC::BinaryRepeatParams(1, 1, 1, kRepeatBlocks, 0, kRepeatBlocks));
    AscendC::PipeBarrier<PIPE_V>();
  }

  Words scratch_;
  Words spare_;
  uint32_t gap_;
  uint32_t result_;
};

}  // namespace ascend_reduce::kernel::reduce
