// Turns a tile of elements into keys that are fit to compare: padded, free of NaN, and with the best of each group.
//
// Padding has the worst key and comes last in its row, so it never passes a real element, even an infinite one.
// Sync: finished on return. A tile's elements are only read, except that float32 tiles are padded in place.
#pragma once

#include "../../common/keys/radix.h"
#include "../../common/tile/reduce_vertical.h"
#include "sort.h"

namespace ascend_reduce::kernel::top_k {

constexpr int32_t kInfinity = LaneTraits<float>::kWorst<Least>;

// Where the elements of a tile lie: `rows` rows of `length`, `pitch` apart. A single row may consist of sorted
// pieces with gaps between them.
struct Layout {
  uint32_t rows;
  uint32_t pitch;
  uint32_t length;
  Lists pieces;

  __aicore__ uint32_t Lanes() const { return rows * pitch; }
};

enum class Precision : uint8_t {
  kExact,   // all digits
  kTrial,   // coarse keys, which never contradict the elements' order; or exact ones, if those come as cheaply
  kCoarse,  // coarse keys, of which a NaN counts as the greatest, whatever its element is
};

class KeyBuilder {
 public:
  __aicore__ KeyBuilder(TPipe& pipe, Format format, bool getMax, const TopKBuffers& sizes)
      : format_(format),
        getMax_(getMax),
        work_(Allocate(pipe, sizes.work)),
        bits_(Allocate(pipe, sizes.bits)),
        keys_(format, Allocate(pipe, sizes.keys), sizes.keys, work_, bits_),
        maxima_(As<float>(AllocateIfAny(pipe, sizes.maxima))) {}

  // These two are free between calls, for all who share the grader.
  __aicore__ Ints Work() const { return As<int32_t>(work_); }
  __aicore__ Bytes Bits() const { return bits_; }
  __aicore__ const Keys& KeyMaker() const { return keys_; }
  __aicore__ Format Type() const { return format_; }
  __aicore__ bool GetsMax() const { return getMax_; }
  __aicore__ int32_t Worst() const { return getMax_ ? LaneTraits<float>::kWorst<Greatest> : kInfinity; }

  // Sets digits[0] for the elements, and digits[level] for each of `levels` levels of groups. It gives the precision
  // that they have, which for a trial may be any.
  __aicore__ Precision Grade(Digits* digits, const Bytes& elements, const Layout& layout, uint32_t levels,
                             Precision wanted = Precision::kExact) {
    const Precision precision = MakeDigits(digits[0], elements, layout, wanted);
    PadAndGroup(digits, layout, levels);
    if (format_.IsInteger() || digits[0].count > 1) return precision;
    if ((Peak(digits[levels][0], layout.Lanes() >> (3 * levels)) & INT32_MAX) <= kInfinity) return precision;
    if (precision == Precision::kTrial) return Precision::kCoarse;
    digits[0].first = ReplaceNans(digits[0].first, layout.Lanes());
    PadAndGroup(digits, layout, levels);
    return precision;
  }

  // Drops the last digits for as long as one is the same in all keys, as in whole doubles or in copies of one value.
  // Padding loses by its first digit alone. Work() holds two repeats more than the keys.
  __aicore__ void DropIdleDigits(Digits& digits, const Layout& layout) const {
    const Floats spread = As<float>(work_)[2 * kLanes];
    const auto lanes = static_cast<int32_t>(layout.Lanes());
    for (; digits.count > 1; --digits.count) {
      const Floats last = digits[digits.count - 1];
      SYNC_PIPES(V_S);
      const uint64_t pair = As<uint64_t>(last).GetValue(0);
      const auto first = static_cast<int32_t>(pair);
      SYNC_PIPES(S_V);
      if (FloatOf(first) != FloatOf(static_cast<int32_t>(pair >> 32))) return;
      Pad(last, layout, first);
      Adds(spread, last, -FloatOf(first), lanes);
      PipeBarrier<PIPE_V>();
      Abs(spread, spread, lanes);
      PipeBarrier<PIPE_V>();
      if (FloatOf(Peak(spread, layout.Lanes())) > 0) return;
    }
  }

  // The bits of the greatest of `count` floats, a multiple of 8. NaN wins. It uses the first two repeats of Work(), and
  // the scalar pipe waits for the answer.
  __aicore__ int32_t Peak(const Floats& values, uint32_t count) const {
    const Floats best = As<float>(work_);
    uint32_t left = count;
    if (count > kGroupLanes * kLanes) {
      left = kLanes;
      ReduceStrided(LanePicker<float, Greatest>(), {best, kLanes}, {values, count}, {1, count, kLanes}, best[kLanes]);
    } else if (count > kLanes) {
      left = count / kGroupLanes;
      BestOfBlocks<Greatest>(best, values, left);
    }
    Greatest::BestOfRepeats(best[kLanes], count > kLanes ? best : values, static_cast<int32_t>(left), 1, kRepeatBlocks);
    SYNC_PIPES(V_S);
    const int32_t bits = As<int32_t>(best).GetValue(kLanes);
    SYNC_PIPES(S_V);
    return bits;
  }

  // The best of each group of `count` floats, a multiple of 32. NaN wins.
  __aicore__ void BestOfGroups(const Floats& dst, const Floats& src, uint32_t count) const {
    if (getMax_) {
      BestOfBlocks<Greatest>(dst, src, count / kGroupLanes);
    } else {
      BestOfBlocks<Least>(dst, src, count / kGroupLanes);
    }
  }

  // The same for the coarse keys of `count` elements, into Work(). For doubles that holds 5 bytes each.
  __aicore__ Floats BestOfCoarseGroups(const Bytes& elements, uint32_t count) const {
    const Floats best = As<float>(work_);
    if (!format_.IsDouble()) {
      BestOfGroups(best, keys_.Coarse(elements, count), count);
    } else if (getMax_) {
      BestOfHighWords<Greatest>(best, As<float>(elements), CeilDiv(count, kLanes));
    } else {
      BestOfHighWords<Least>(best, As<float>(elements), CeilDiv(count, kLanes));
    }
    return best;
  }

 private:
  // Picking out all the high words would cost more than reading them. So a group's two blocks are joined as they are,
  // and the low words are masked off.
  template <class Direction>
  __aicore__ static void BestOfHighWords(const Floats& dst, const Floats& words, uint32_t repeats) {
    const Floats joined = dst[repeats * kRepeatBlocks];
    uint64_t oddLanes[2] = {kOddLanes, 0};
    Direction::Better(joined, words, words[kBlockLanes<float>], uint64_t{kLanes}, static_cast<uint8_t>(repeats),
                      BinaryRepeatParams(1, 2, 2, kRepeatBlocks, 2 * kRepeatBlocks, 2 * kRepeatBlocks));
    PipeBarrier<PIPE_V>();
    Direction::BestOfBlocks(dst, joined, oddLanes, static_cast<int32_t>(repeats));
    PipeBarrier<PIPE_V>();
  }

  __aicore__ static void Pad(const Floats& plane, const Layout& layout, int32_t bits) {
    const Lists& pieces = layout.pieces;
    for (uint32_t i = 1; i < pieces.count; ++i) {
      FillLanes(As<int32_t>(plane), 1, 0, pieces.starts[i - 1] + pieces.lengths[i - 1], pieces.starts[i], bits);
    }
    FillLanes(As<int32_t>(plane), layout.rows, layout.pitch, layout.length, layout.pitch, bits);
    if (layout.length < layout.pitch || pieces.count > 1) PipeBarrier<PIPE_V>();
  }

  __aicore__ Precision MakeDigits(Digits& digits, const Bytes& elements, const Layout& layout, Precision wanted) {
    const uint32_t count = layout.Lanes();
    const bool exact = wanted == Precision::kExact;
    if (format_.IsDouble() && exact) {
      keys_.DoubleDigits(elements, count);
      digits = keys_.With(keys_.Room(0), format_.Digits());
      return wanted;
    }
    digits = keys_.With(keys_.Coarse(elements, count), 1);
    if (format_.Digits() == 1) return Precision::kExact;
    if (format_.IsDouble() || wanted == Precision::kCoarse || (large_ && !exact)) return wanted;
    // Most wide integers are small, and then the first digit is all there is to sort.
    Pad(digits.first, layout, 0);
    Abs(keys_.Room(1), digits.first, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    large_ = FloatOf(Peak(keys_.Room(1), count)) >= kExactIntegers;
    if (!large_) return Precision::kExact;
    if (exact) {
      keys_.LowDigits(elements, count);
      digits.count = format_.Digits();
    }
    return wanted;
  }

  // The sorts cannot take NaN, so NaN becomes +inf. To make room, all keys above some value that does not occur move
  // down to the next float. No 16-bit type comes near the largest float, so for those only +inf need move.
  __aicore__ Floats ReplaceNans(const Floats& keys, uint32_t count) const {
    constexpr int32_t kFirstTry = 0x7F5A5A5A;
    constexpr int32_t kNextTry = 0x1003;
    const Floats result = keys_.Room(0);
    const uint32_t compared = RoundUp(count, kLanes);
    if (format_.bytes == 2) {
      Mins(result, keys, FloatOf(kInfinity - 1), static_cast<int32_t>(count));
    } else {
      int32_t absent = kFirstTry;
      while (Occurs(absent, keys, count)) absent -= kNextTry;
      CompareScalar(bits_, keys, FloatOf(absent), CMPMODE::GT, compared);
      Adds(As<int32_t>(result), As<int32_t>(keys), -1, static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
      Select(result, bits_, result, keys, SELMODE::VSEL_TENSOR_TENSOR_MODE, count);
    }
    PipeBarrier<PIPE_V>();
    Compare(bits_, result, result, CMPMODE::EQ, compared);
    PipeBarrier<PIPE_V>();
    Select(result, bits_, result, FloatOf(kInfinity), SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
    PipeBarrier<PIPE_V>();
    return result;
  }

  // Whether a positive float is among `keys`, which are not the keys' own room.
  __aicore__ bool Occurs(int32_t bits, const Floats& keys, uint32_t count) const {
    CompareScalar(bits_, keys, FloatOf(bits), CMPMODE::EQ, RoundUp(count, kLanes));
    PipeBarrier<PIPE_V>();
    Select(keys_.Room(0), bits_, keys, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
    PipeBarrier<PIPE_V>();
    return Peak(keys_.Room(0), count) == bits;
  }

  __aicore__ void PadAndGroup(Digits* digits, const Layout& layout, uint32_t levels) const {
    for (uint32_t digit = 0; digit < digits[0].count; ++digit) Pad(digits[0][digit], layout, Worst());
    uint32_t used = 0;
    for (uint32_t level = 0; level < levels; ++level) {
      const uint32_t count = layout.Lanes() >> (3 * level);
      const uint32_t gap = RoundUp(count / kGroupLanes, kLanes);
      digits[level + 1] = {maxima_[used], maxima_[used], gap, digits[0].count};
      used += gap * digits[0].count;
      BestOfGroups(digits[level + 1], digits[level], count);
    }
  }

  // The best key of each group: of each digit, the best among the members that have the best digits so far.
  __aicore__ void BestOfGroups(const Digits& dst, const Digits& src, uint32_t count) const {
    Floats contenders = src[0];
    BestOfGroups(dst[0], contenders, count);
    for (uint32_t digit = 1; digit < src.count; ++digit) {
      const Floats spread = As<float>(work_);
      Brcb(spread, dst[digit - 1], static_cast<uint8_t>(count / kLanes), BrcbRepeatParams(1, kRepeatBlocks));
      PipeBarrier<PIPE_V>();
      Compare(bits_, contenders, spread, CMPMODE::EQ, count);
      PipeBarrier<PIPE_V>();
      contenders = spread[count];
      Select(contenders, bits_, src[digit], FloatOf(Worst()), SELMODE::VSEL_TENSOR_SCALAR_MODE, count);
      PipeBarrier<PIPE_V>();
      BestOfGroups(dst[digit], contenders, count);
    }
  }

  Format format_;
  bool getMax_;
  Bytes work_;
  Bytes bits_;
  Keys keys_;
  Floats maxima_;
  bool large_ = false;  // whether the last wide integers that it looked at were
};

}  // namespace ascend_reduce::kernel::top_k
