// A threshold, and the mask of the elements that pass it. The comparison is exact for every type, so each element that
// passes ranks above each that fails.
#pragma once

#include "../pass_context.h"
#include "scratch.h"

namespace ascend_reduce::kernel::top_k {

// One element, as the scalar pipe sees it.
struct Element {
  // Levels have the order of the elements. They are equal for both zeros, and for all NaNs. For a type with one digit,
  // a level is the magnitude of the key's bits with the key's sign.
  int64_t level;
  uint64_t bits;  // This is the widened element, repeated to fill 64 bits.
};

constexpr int64_t kDoubleInfinityBits = int64_t{0x7FF} << 52U;

// Element `index` of widened `elements`. Sync: the scalar pipe waits for the answer.
__aicore__ inline Element ReadElement(ElementInfo info, const Bytes& elements, uint32_t index, Scratch scratch) {
  const uint32_t bytes = WidenedBytes(info);
  const uint32_t lane = index % kCandidateUnit;
  const Bytes start = elements[(index - lane) * bytes];
  const Floats keys = bytes == 2 ? ToApproximateKeys(info, start, kCandidateUnit, scratch) : As<float>(start);
  SYNC_PIPES(V_S);
  const int32_t word = As<int32_t>(keys).GetValue(lane);
  const uint64_t bits = bytes == 2   ? As<uint16_t>(start).GetValue(lane) * uint64_t{0x0001000100010001}
                        : bytes == 4 ? static_cast<uint32_t>(word) * uint64_t{0x0000000100000001}
                                     : As<uint64_t>(start).GetValue(lane);
  SYNC_PIPES(S_V);
  if (DigitCount(info) > 1 && info.IsInteger()) {
    if (bytes == 8) return {ScalarKey(info, static_cast<int64_t>(bits)), bits};
    return {info.IsUnsigned() ? word ^ INT32_MIN : word, bits};
  }
  const int64_t infinity = info.IsDouble() ? kDoubleInfinityBits : kInfinityBits;
  const int64_t magnitude = info.IsDouble() ? static_cast<int64_t>(bits) & INT64_MAX : word & INT32_MAX;
  const bool negative = info.IsDouble() ? static_cast<int64_t>(bits) < 0 : word < 0;
  return {magnitude > infinity ? infinity + 1 : negative ? -magnitude : magnitude, bits};
}

// The bits of the element that no other loses against, repeated to fill 64 bits. NaN is the greatest.
__aicore__ inline uint64_t WorstElementBits(ElementInfo info, Order order) {
  const uint64_t sign = uint64_t{1} << (8 * info.bytes - 1);
  const uint64_t allOnes = 2 * sign - 1;
  const uint32_t exponentBits = info.bytes == 8 ? 11 : info.LaneBytes() == 4 ? 8 : 5;
  const uint64_t number = order.max ? 2 * sign - (sign >> exponentBits) : sign - 1;
  const uint64_t integer = (order.max ? 0 : allOnes) ^ (info.kind == NumberKind::kSigned ? sign : 0);
  return (info.IsInteger() ? integer : number) * (~uint64_t{0} / allOnes);
}

enum class Passing : uint8_t { kBetter, kBetterOrEqual, kEqual, kAll };

struct Threshold {
  int64_t level = 0;
  Passing passing = Passing::kAll;
  // Lets a threshold of a 64-bit type drop to the next one that has 24 significant bits, which is compared much faster.
  bool rounds = false;
};

// The elements of a type with several digits that pass a threshold, as ranges of their bits, read as signed integers.
// Above each bound the elements change from failing to passing, or back. For example, the doubles from 1.0 up:
//
//   bits:    -0.0 ... -inf | negative NaNs | +0.0 ... below 1.0 | 1.0 ... +inf, positive NaNs
//   passes:       no       |      yes      |         no         |            yes
class PassingRanges {
 public:
  __aicore__ PassingRanges(ElementInfo info, Order order, const Threshold& threshold)
      : greatest_(info.bytes == 8 ? INT64_MAX : INT32_MAX), least_(-greatest_ - 1), rounds_(threshold.rounds) {
    const int64_t top = info.IsDouble() ? kDoubleInfinityBits + 1 : greatest_;
    const int64_t bottom = info.IsDouble() ? -kDoubleInfinityBits : least_;
    const int64_t best = order.max ? top : bottom;
    if (threshold.passing == Passing::kBetter && threshold.level == best) return;
    const int64_t from = threshold.level + (threshold.passing != Passing::kBetter ? 0 : order.max ? 1 : -1);
    const int64_t to = threshold.passing == Passing::kEqual ? from : best;
    const int64_t low = ScalarMin(from, to);
    const int64_t high = ScalarMax(from, to);
    if (info.IsDouble()) {
      if (low <= 0) Add(least_ - ScalarMin(high, 0), least_ - low);
      if (high == top) Add(least_ + top, -1);
      if (high >= 0) Add(ScalarMax(low, 0), high == top ? greatest_ : high);
    } else if (info.IsUnsigned()) {
      if (high >= 0) Add(least_ + ScalarMax(low, 0), least_ + high);
      if (low < 0) Add(low - least_, ScalarMin(high, -1) - least_);
    } else {
      Add(low, high);
    }
  }

  __aicore__ uint32_t Count() const { return count_; }
  __aicore__ int64_t Bound(uint32_t i) const { return bounds_[i]; }
  __aicore__ bool PassesUpTo(uint32_t i) const { return leastPasses_ == (i % 2 == 0); }

  __aicore__ bool Passes(int64_t bits) const {
    uint32_t i = 0;
    while (i < count_ && bits > bounds_[i]) ++i;
    return PassesUpTo(i);
  }

  // The low bits of an integer that a float cannot hold.
  __aicore__ static uint32_t LostBits(int64_t value) {
    constexpr int64_t kSpareBits = 64 - 24;
    const auto magnitude = static_cast<uint64_t>(value < 0 ? ~value : value);
    return static_cast<uint32_t>(kSpareBits - ScalarMin(ScalarCountLeadingZero(magnitude), kSpareBits));
  }
  __aicore__ static int64_t LostMask(int64_t value) { return (int64_t{1} << LostBits(value)) - 1; }

 private:
  // The ranges come in rising order.
  __aicore__ void Add(int64_t first, int64_t last) {
    if (first == least_) {
      leastPasses_ = true;
    } else if (count_ > 0 && bounds_[count_ - 1] == first - 1) {
      --count_;
    } else {
      bounds_[count_++] = rounds_ ? (first - 1) & ~LostMask(first - 1) : first - 1;
    }
    const int64_t lost = rounds_ ? LostMask(last) : 0;
    if (last < greatest_ - lost) bounds_[count_++] = (last + lost) & ~lost;
  }

  int64_t greatest_;
  int64_t least_;
  bool rounds_;
  bool leastPasses_ = false;
  uint32_t count_ = 0;
  int64_t bounds_[kMaxBounds] = {};
};

class Marker {
 public:
  // The words of 64-bit elements are compared `piece` elements at a time.
  __aicore__ Marker(ElementInfo info, Order order, uint32_t piece) : info_(info), order_(order), piece_(piece) {}

  // Sets the bit of each of `count` widened elements that passes.
  __aicore__ void Mark(const Bytes& mask, const Bytes& elements, uint32_t count, const Threshold& threshold,
                       Scratch scratch) const {
    if (threshold.passing == Passing::kAll) return MarkAll(mask, count, true);
    if (DigitCount(info_) == 1) return MarkKeys(mask, elements, count, threshold, scratch);
    MarkRanges(mask, elements, count, {info_, order_, threshold}, scratch);
  }

 private:
  __aicore__ static void MarkAll(const Bytes& mask, uint32_t count, bool passes) {
    FillBits(As<int16_t>(mask), passes ? -1 : 0, MaskWords(count));
  }

  // A comparison with NaN is false. So where NaN passes, this marks the keys that fail, and inverts the mask.
  __aicore__ void MarkKeys(const Bytes& mask, const Bytes& elements, uint32_t count, const Threshold& threshold,
                           Scratch scratch) const {
    const bool tiesPass = threshold.passing != Passing::kBetter;
    const bool betterPass = threshold.passing != Passing::kEqual;
    const bool isNan = threshold.level > kInfinityBits;
    if (isNan && tiesPass == (betterPass && !order_.max)) return MarkAll(mask, count, tiesPass);
    const bool nanPasses = isNan ? tiesPass : betterPass && order_.max && !info_.IsInteger();
    const CMPMODE mode = isNan         ? CMPMODE::LE
                         : !betterPass ? CMPMODE::EQ
                                       : Order{order_.max != nanPasses}.Better(tiesPass != nanPasses);
    const auto level = static_cast<int32_t>(ScalarMin(threshold.level, kInfinityBits));
    CompareLanes(mask, ToApproximateKeys(info_, elements, count, scratch), mode,
                 FloatFromBits(level < 0 ? INT32_MIN - level : level), count);
    PipeBarrier<PIPE_V>();
    if (nanPasses) InvertMask(mask, count);
  }

  // If a float holds a bound, an integer is above it exactly if the integer, rounded up to a float, is above it.
  __aicore__ void MarkRanges(const Bytes& mask, const Bytes& elements, uint32_t count, const PassingRanges& ranges,
                             Scratch scratch) const {
    if (ranges.Count() == 0) return MarkAll(mask, count, ranges.PassesUpTo(0));
    // Mask i has the elements up to bound i if those pass, and otherwise the elements above it.
    Bytes masks[kMaxBounds] = {mask};
    uint32_t floatBounds = 0;
    for (uint32_t i = 0; i < ranges.Count(); ++i) {
      if (i > 0) masks[i] = scratch.TakeMask(count);
      if (info_.bytes == 8 && (ranges.Bound(i) & PassingRanges::LostMask(ranges.Bound(i))) == 0) {
        floatBounds |= 1U << i;
      } else {
        MarkUpTo(masks[i], elements, count, ranges.Bound(i), scratch);
        if (!ranges.PassesUpTo(i)) InvertMask(masks[i], count);
      }
    }
    if (floatBounds != 0) {
      const Floats keys = scratch.Take<float>(count);
      Cast(keys, As<int64_t>(elements), RoundMode::CAST_CEIL, count);
      PipeBarrier<PIPE_V>();
      for (uint32_t i = 0; i < ranges.Count(); ++i) {
        if ((floatBounds >> i & 1U) == 0) continue;
        CompareLanes(masks[i], keys, ranges.PassesUpTo(i) ? CMPMODE::LE : CMPMODE::GT, ToFloat(ranges.Bound(i)), count);
      }
      PipeBarrier<PIPE_V>();
    }
    for (uint32_t i = 1; i < ranges.Count(); ++i)
      ranges.PassesUpTo(i) ? AndMask(mask, masks[i], count) : OrMask(mask, masks[i], count);
  }

  __aicore__ static float ToFloat(int64_t value) {
    constexpr int32_t kExponentBias = 127;
    const auto shift = static_cast<int32_t>(PassingRanges::LostBits(value));
    return static_cast<float>(static_cast<int32_t>(value >> shift)) * FloatFromBits((kExponentBias + shift) << 23U);
  }

  // Integers can only be compared for equality, but x <= bound exactly if max(x, bound) == bound.
  __aicore__ static void MarkWordsUpTo(const Bytes& mask, const Ints& words, uint32_t count, int32_t bound,
                                       const Ints& temporary) {
    Maxs(temporary, words, bound, count);
    PipeBarrier<PIPE_V>();
    CompareLanes(mask, temporary, CMPMODE::EQ, bound, count);
    PipeBarrier<PIPE_V>();
  }

  // Marks the elements whose bits, as a signed integer, are at most `bound`.
  __aicore__ void MarkUpTo(const Bytes& mask, const Bytes& elements, uint32_t count, int64_t bound,
                           Scratch scratch) const {
    const auto low = static_cast<int32_t>(bound);
    const auto high = static_cast<int32_t>(bound >> 32U);
    if (info_.bytes == 4) return MarkWordsUpTo(mask, As<int32_t>(elements), count, low, scratch.Take<int32_t>(count));
    for (uint32_t done = 0; done < count; done += piece_) {
      const uint32_t length = ScalarMin(count - done, piece_);
      Scratch temporary = scratch;
      const Planes<int32_t> words = ToWords(elements[done * info_.bytes], length, temporary);
      const Bytes highIsEqual = temporary.TakeMask(length);
      const Bytes lowIsUpTo = temporary.TakeMask(length);
      CompareLanes(highIsEqual, words[1], CMPMODE::EQ, high, length);
      FlipUnsignedWords(words, length, /*highToo=*/false);
      MarkWordsUpTo(mask[done / 8], words[1], length, high, words[1]);
      MarkWordsUpTo(lowIsUpTo, words[0], length, low ^ INT32_MIN, words[0]);
      OrNotMask(lowIsUpTo, highIsEqual, length);
      AndMask(mask[done / 8], lowIsUpTo, length);
    }
  }

  ElementInfo info_;
  Order order_;
  uint32_t piece_;
};

}  // namespace ascend_reduce::kernel::top_k
