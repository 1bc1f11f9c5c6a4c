// Turns a tile of elements into keys that a sort can take: padded, free of NaN, and with the best key of each group.
//
// Padding has the worst key and comes last in its row, so it never passes a real element, not even an infinite one.
// A tile's elements are only read, except that a tile of float is padded in place.
#pragma once

#include "../../common/keys/radix.h"
#include "../../common/tile/fill.h"
#include "../../common/tile/reduce_horizontal.h"
#include "sort.h"

namespace ascend_reduce::kernel::top_k {

// Where the elements of a tile lie. A single row may consist of sorted lists with gaps between them.
struct TileLayout {
  uint32_t rows;
  uint32_t pitch;
  uint32_t length;
  SortedLists lists = {};

  __aicore__ uint32_t Lanes() const { return rows * pitch; }
};

enum class Precision : uint8_t {
  kExact,        // The keys have all their digits.
  kApproximate,  // They are approximate keys, which never contradict the order of the elements.
};

struct TileKeys {
  RadixKeys
      levels[kMaxLevels + 1];  // Level 0 has the keys of the elements, and level 1 the best of each group of them.
  Floats editable;             // Digit 0 may be overwritten here. Otherwise it may be the elements themselves.
  Precision precision;
};

// dst = the best of each group of `count` keys. NaN wins.
__aicore__ inline void ReduceGroups(Order order, const Floats& dst, const Floats& keys, uint32_t count,
                                    uint64_t pattern = kAllLanes) {
  order.BlockReduce(dst, {keys, kRepeatWords}, CeilDiv(count, kRepeatWords), pattern);
  PipeBarrier<PIPE_V>();
}

class KeyBuilder {
 public:
  __aicore__ KeyBuilder(ElementInfo info, Order order) : info_(info), order_(order) {}

  // The keys are in scratch. They are exact if that costs no more than what is `wanted`.
  __aicore__ TileKeys Build(const Bytes& elements, const TileLayout& layout, uint32_t levels, Precision wanted,
                            Scratch& scratch) {
    TileKeys keys = MakeDigits(elements, layout, wanted, scratch);
    const uint32_t digits = keys.levels[0].count;
    for (uint32_t level = 1; level <= levels; ++level) {
      for (RadixKeys& best = keys.levels[level]; best.count < digits; ++best.count) {
        best.digits[best.count] = scratch.Take<float>(layout.Lanes() >> (kGroupShift * level));
      }
    }
    const bool mayBeNan = !info_.IsInteger() && digits == 1;
    keys.editable = mayBeNan && info_.bytes > 2 ? scratch.Take<float>(layout.Lanes()) : keys.levels[0].digits[0];
    PadAndGroup(keys, layout, levels, scratch);
    if (!mayBeNan) return keys;
    const uint32_t topLanes = layout.Lanes() >> (kGroupShift * levels);
    const int32_t greatest = ReduceToScalar(MaxOrder(), keys.levels[levels].digits[0], topLanes, scratch);
    if ((greatest & INT32_MAX) <= kInfinityBits) return keys;
    if (info_.IsDouble()) {
      ReplaceHugeDoubles(keys.editable, elements, layout.Lanes(), scratch);
    } else {
      ReplaceNans(keys.editable, keys.levels[0].digits[0], layout.Lanes(), scratch);
    }
    keys.levels[0].digits[0] = keys.editable;
    PadAndGroup(keys, layout, levels, scratch);
    return keys;
  }

 private:
  __aicore__ static void Pad(const Floats& keys, const TileLayout& layout, int32_t bits) {
    const Rows<int32_t> rows{As<int32_t>(keys), layout.pitch};
    const SortedLists& lists = layout.lists;
    for (uint32_t i = 1; i < lists.count; ++i) {
      FillLanes(rows, 1, lists.starts[i - 1] + lists.lengths[i - 1], lists.starts[i], bits);
    }
    FillLanes(rows, layout.rows, layout.length, layout.pitch, bits);
    if (layout.length < layout.pitch || lists.count > 1) PipeBarrier<PIPE_V>();
  }

  __aicore__ TileKeys MakeDigits(const Bytes& elements, const TileLayout& layout, Precision wanted, Scratch& scratch) {
    const uint32_t count = layout.Lanes();
    const bool exact = wanted == Precision::kExact;
    if (info_.IsDouble() && exact) return {{ToDoubleDigits(elements, count, scratch)}, {}, wanted};
    const Floats first = ToApproximateKeys(info_, elements, count, scratch);
    TileKeys keys{{{{first}, 1}}, {}, DigitCount(info_) == 1 ? Precision::kExact : wanted};
    const bool mayBeSmall = exact || !sawLargeIntegers_;
    if (DigitCount(info_) == 1 || info_.IsDouble() || !mayBeSmall) return keys;
    // Most wide integers are small, and then their approximate keys are exact.
    Scratch temporary = scratch;
    const Floats magnitudes = temporary.Take<float>(count);
    Pad(first, layout, 0);
    Abs(magnitudes, first, count);
    PipeBarrier<PIPE_V>();
    sawLargeIntegers_ = !IsExactInteger(FloatFromBits(ReduceToScalar(MaxOrder(), magnitudes, count, temporary)));
    if (!sawLargeIntegers_) {
      keys.precision = Precision::kExact;
    } else if (exact) {
      AddLowerDigits(info_, keys.levels[0], elements, count, scratch);
    }
    return keys;
  }

  // Writes the approximate keys of doubles without NaN. A huge or infinite double gets an infinite key, and NaN +inf.
  __aicore__ static void ReplaceHugeDoubles(const Floats& dst, const Bytes& elements, uint32_t count, Scratch scratch) {
    constexpr uint32_t kFractionBits = 23;
    const Planes<int32_t> words = ToWords(elements, count, scratch);
    const Floats keys = As<float>(words[1]);
    const Bytes hasKey = scratch.TakeMask(count);
    const Bytes isNumber = scratch.TakeMask(count);
    CompareLanes(hasKey, keys, CMPMODE::EQ, keys, count);
    FlipTopBit(words[0], words[0], count);
    ShiftDown(As<int32_t>(dst), words[1], kFractionBits, count);
    ShiftUp(As<int32_t>(dst), As<int32_t>(dst), kFractionBits, count);
    SelectLanes(dst, hasKey, keys, dst, count);
    MarkDoubleNumbers(isNumber, words[0], words[1], count, scratch);
    SelectOrBits(dst, isNumber, dst, kInfinityBits, count);
    PipeBarrier<PIPE_V>();
  }

  // The sorts cannot take NaN, so NaN becomes +inf. To make room, this finds a large float that is not among the keys.
  // Every key above it moves down to the next float, which keeps all keys apart. With M for the largest finite float:
  //
  //   before:   1.0   (absent)   M        +inf   NaN
  //   after:    1.0              below M  M      +inf
  //
  // No 16-bit type comes near M, so for those only +inf needs to move.
  __aicore__ void ReplaceNans(const Floats& dst, const Floats& keys, uint32_t count, Scratch scratch) const {
    const Bytes mask = scratch.TakeMask(count);
    if (info_.bytes == 2) {
      Mins(dst, keys, FloatFromBits(kInfinityBits - 1), count);
    } else {
      constexpr int32_t kFirstTry = 0x7F5A5A5A;  // These two are arbitrary, and unlike real data.
      constexpr int32_t kNextTry = 0x1003;
      int32_t absent = kFirstTry + kNextTry;
      do {
        absent -= kNextTry;
        CompareLanes(mask, keys, CMPMODE::EQ, FloatFromBits(absent), count);
        PipeBarrier<PIPE_V>();
        SelectOrBits(dst, mask, keys, 0, count);
        PipeBarrier<PIPE_V>();
      } while (ReduceToScalar(MaxOrder(), dst, count, scratch) == absent);
      CompareLanes(mask, keys, CMPMODE::GT, FloatFromBits(absent), count);
      AddScalar(As<int32_t>(dst), As<int32_t>(keys), -1, count);
      SelectLanes(dst, mask, dst, keys, count);
    }
    PipeBarrier<PIPE_V>();
    CompareLanes(mask, dst, CMPMODE::EQ, dst, count);
    PipeBarrier<PIPE_V>();
    SelectOrBits(dst, mask, dst, kInfinityBits, count);
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void PadAndGroup(const TileKeys& keys, const TileLayout& layout, uint32_t levels, Scratch scratch) const {
    const RadixKeys& elements = keys.levels[0];
    for (uint32_t digit = 0; digit < elements.count; ++digit)
      Pad(elements.digits[digit], layout, order_.Identity<float>());
    for (uint32_t level = 0; level < levels; ++level) {
      ReduceDigits(keys.levels[level + 1], keys.levels[level], layout.Lanes() >> (kGroupShift * level), scratch);
    }
  }

  // Finds the best key of each group. Each of its digits is the best among the members that have the best digits so
  // far.
  __aicore__ void ReduceDigits(const RadixKeys& dst, const RadixKeys& src, uint32_t count, Scratch scratch) const {
    ReduceGroups(order_, dst.digits[0], src.digits[0], count);
    if (src.count == 1) return;
    const Bytes isBest = scratch.TakeMask(count);
    const Floats best = scratch.Take<float>(count);
    const Floats contenders = scratch.Take<float>(count);
    for (uint32_t digit = 1; digit < src.count; ++digit) {
      BroadcastToBlocks(best, dst.digits[digit - 1], count / kGroupLanes);
      CompareLanes(isBest, digit == 1 ? src.digits[0] : contenders, CMPMODE::EQ, best, count);
      PipeBarrier<PIPE_V>();
      SelectOrBits(contenders, isBest, src.digits[digit], order_.Identity<float>(), count);
      PipeBarrier<PIPE_V>();
      ReduceGroups(order_, dst.digits[digit], contenders, count);
    }
  }

  ElementInfo info_;
  Order order_;
  bool sawLargeIntegers_ =
      false;  // The last tile had an integer of 2^24 or more, so its approximate keys were inexact.
};

}  // namespace ascend_reduce::kernel::top_k
