// The selection itself: from a tile of elements in the buffer to the offsets of the best of each line, in order.
//
// Ties: every sort is stable and is given its keys in the order of their positions.
// Padding has the worst key and comes last in its line, so it never passes a real element, even an infinite one.
// Sync: finished on return. A tile's elements are only read, except that float32 tiles are padded in place.
#pragma once

#include "../common/fold.h"
#include "keys.h"
#include "sort.h"

namespace ascend_reduce::kernel::top_k {

// Where the elements of a tile lie: `rows` lines of `length`, `pitch` apart. A single line may consist of sorted
// pieces with gaps between them.
struct Layout {
  uint32_t rows;
  uint32_t pitch;
  uint32_t length;
  Lists pieces;

  __aicore__ uint32_t Lanes() const { return rows * pitch; }
};

// Winners come in rows of this pitch. Past `k`, they are the next best or padding.
__aicore__ inline uint32_t OrderPitch(uint32_t k) { return RoundUp(k, kBlockLanes<int32_t>); }

// The least pitch for a line of `length`, if its best `k` are to be found through `levels` levels of groups.
__aicore__ inline uint32_t LinePitch(uint32_t length, uint32_t k, uint32_t levels) {
  return RoundUp(Larger(length, k << (3 * levels)), kSortLanes << (3 * levels));
}

__aicore__ inline Layout OneLine(uint32_t length, uint32_t k, uint32_t levels) {
  return {1, LinePitch(length, k, levels), length, {}};
}

enum class Precision : uint8_t { kExact, kCoarse };

class Ranker {
 public:
  __aicore__ Ranker(TPipe& pipe, Format format, bool getMax, const TopKBuffers& sizes)
      : format_(format),
        getMax_(getMax),
        work_(Allocate(pipe, sizes.work)),
        bits_(Allocate(pipe, sizes.bits)),
        keys_(format, Allocate(pipe, sizes.keys), sizes.keys, work_, bits_),
        maxima_(As<float>(AllocateIfAny(pipe, sizes.maxima))),
        order_(As<int32_t>(Allocate(pipe, sizes.order))),
        tags_(As<int32_t>(Allocate(pipe, sizes.tags))),
        half_(sizes.work / kLineBytes * kLineBytes / 2 / sizeof(int64_t)) {
    Iota(tags_, kBlockLanes<int32_t>, kKeyBytes);
    Adds(tags_, tags_, kTagBase, static_cast<int32_t>(kBlockLanes<int32_t>));
    PipeBarrier<PIPE_V>();
    ExtendTable(tags_, kBlockLanes<int32_t>, sizes.tags / kKeyBytes, kBlockBytes);
  }

  // Free between calls.
  __aicore__ Ints Work() const { return As<int32_t>(work_); }
  __aicore__ Bytes Bits() const { return bits_; }
  __aicore__ Ints Order() const { return order_; }
  // The tags of positions 0, 1, 2...
  __aicore__ Ints Tags() const { return tags_; }
  __aicore__ const Keys& KeyMaker() const { return keys_; }

  // The offsets of the best `k` of each line, valid until the next call.
  //
  // With `levels` above 0, it sorts only the best keys of groups. The best k elements lie in the best k groups, since
  // ties go to the earlier group. So it takes those, puts them back in order of position, and sorts their members.
  __aicore__ Ints Rank(const Bytes& elements, const Layout& layout, uint32_t k, uint32_t levels,
                       Precision precision = Precision::kExact) {
    Digits digits[kMaxLevels + 1];
    digits[0] = precision == Precision::kExact ? MakeDigits(elements, layout)
                                               : keys_.With(keys_.Coarse(elements, layout.Lanes()), 1);
    Prepare(digits, layout, levels);
    const uint32_t rows = layout.rows;
    const uint32_t groups = RoundUp(k, kSortLanes / kGroupLanes);
    uint32_t pitch = layout.pitch >> (3 * levels);
    for (uint32_t level = levels;; --level) {
      const uint32_t keep = level == 0 ? OrderPitch(k) : groups;
      const bool merges = layout.pieces.count > 0 && digits[0].count == 1;
      const Sorted best =
          merges ? MergePieces(digits[0][0], layout) : SortDigits(digits[level], level < levels, rows, pitch, keep);
      if (level == 0) return Offsets(best, rows, merges ? k : keep);
      ListMembers(best, rows, groups);
      pitch = groups * kGroupLanes;
    }
  }

  // The best of each group of `count` floats, a multiple of 32. NaN wins.
  __aicore__ void BestOfGroups(const Floats& dst, const Floats& src, uint32_t count) const {
    if (getMax_) {
      BestOfBlocks<Greatest>(dst, src, count / kGroupLanes);
    } else {
      BestOfBlocks<Least>(dst, src, count / kGroupLanes);
    }
  }

 private:
  static constexpr uint32_t kMaxLevels = 2;
  static constexpr int32_t kInfinity = LaneTraits<float>::kWorst<Least>;

  __aicore__ int32_t Worst() const { return getMax_ ? LaneTraits<float>::kWorst<Greatest> : kInfinity; }
  __aicore__ Records Here() const { return As<int64_t>(work_); }
  __aicore__ Records There() const { return As<int64_t>(work_)[half_]; }

  __aicore__ static void Pad(const Floats& plane, const Layout& layout, int32_t bits) {
    const Lists& pieces = layout.pieces;
    for (uint32_t i = 1; i < pieces.count; ++i) {
      FillLanes(As<int32_t>(plane), 1, 0, pieces.starts[i - 1] + pieces.lengths[i - 1], pieces.starts[i], bits);
    }
    FillLanes(As<int32_t>(plane), layout.rows, layout.pitch, layout.length, layout.pitch, bits);
    if (layout.length < layout.pitch || pieces.count > 1) PipeBarrier<PIPE_V>();
  }

  // The bits of the greatest of `count` floats, a multiple of 32. NaN wins. The scalar pipe waits for the answer.
  __aicore__ int32_t Peak(const Floats& values, uint32_t count) const {
    const Floats best = As<float>(work_);
    const uint32_t period = Smaller(count, kLanes);
    const LanePicker<float, Greatest> picker;
    Fold(picker, {best, period}, {values, count}, {1, count, period}, best[kLanes]);
    BestOfRows<Greatest, float>(best[kLanes], {best, kLanes}, 1, period);
    AWAIT(V_S);
    const int32_t bits = As<int32_t>(best).GetValue(kLanes);
    AWAIT(S_V);
    return bits;
  }

  // Makes the elements' digits fit to sort, and adds those of each level of groups.
  __aicore__ void Prepare(Digits* digits, const Layout& layout, uint32_t levels) const {
    PadAndGroup(digits, layout, levels);
    if (format_.IsInteger() || digits[0].count > 1) return;
    if ((Peak(digits[levels][0], layout.Lanes() >> (3 * levels)) & INT32_MAX) <= kInfinity) return;
    digits[0].first = ReplaceNans(digits[0].first, layout.Lanes());
    PadAndGroup(digits, layout, levels);
  }

  __aicore__ Digits MakeDigits(const Bytes& elements, const Layout& layout) const {
    const uint32_t count = layout.Lanes();
    if (format_.IsDouble()) {
      keys_.DoubleDigits(elements, count);
      return keys_.With(keys_.Room(0), format_.Digits());
    }
    const Floats first = keys_.Coarse(elements, count);
    if (format_.Digits() == 1) return keys_.With(first, 1);
    // Most wide integers are small, and then the first digit is all there is to sort.
    Pad(first, layout, 0);
    Abs(keys_.Room(1), first, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    if (FloatOf(Peak(keys_.Room(1), count)) < kExactIntegers) return keys_.With(first, 1);
    keys_.LowDigits(elements, count);
    return keys_.With(first, format_.Digits());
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

  // Makes the best key the greatest, and -0 into +0.
  __aicore__ void Orient(const Floats& dst, const Floats& src, uint32_t count) const {
    if (!getMax_) {
      Muls(dst, src, -1.0F, static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
    }
    Adds(dst, getMax_ ? src : dst, 0.0F, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
  }

  // Sorts rows of `pitch` keys, one stable pass a digit from the last. They are all the keys, or if `listed`, those
  // whose offsets are in order_.
  __aicore__ Sorted SortDigits(const Digits& digits, bool listed, uint32_t rows, uint32_t pitch, uint32_t keep) const {
    const uint32_t count = rows * pitch;
    const Floats keys = As<float>(There());
    for (uint32_t digit = digits.count - 1;; --digit) {
      if (listed) {
        Fetch(As<uint8_t>(keys), As<uint8_t>(digits[digit]), order_, count, kKeyBytes);
        Adds(order_, order_, kTagBase, static_cast<int32_t>(count));
      }
      Orient(keys, listed ? keys : digits[digit], count);
      const Sorted sorted =
          SortRows(Here(), There(), keys, listed ? order_ : tags_, rows, pitch, digit == 0 ? keep : pitch);
      if (digit == 0) return sorted;
      Offsets(sorted, rows, pitch);
      listed = true;
    }
  }

  // Pieces that are sorted already need only be paired with their tags and merged.
  __aicore__ Sorted MergePieces(const Floats& keys, const Layout& layout) const {
    const Ints planes = As<int32_t>(Here());
    const uint32_t gap = RoundUp(layout.pitch, kSplitGranule);
    DataCopy(planes[gap], tags_, layout.pitch);
    Orient(As<float>(planes), keys, layout.pitch);
    JoinWords(As<uint8_t>(Here()), planes, gap, layout.pitch, As<int32_t>(There()));
    MergeLists(There(), Here(), layout.pieces, 1);
    PipeBarrier<PIPE_V>();
    return {There(), layout.pitch};
  }

  __aicore__ Ints Offsets(const Sorted& sorted, uint32_t rows, uint32_t count) const {
    ExtractMarks(As<float>(order_), OrderPitch(count), sorted, rows, count);
    Adds(order_, order_, -kMarkBase, static_cast<int32_t>(rows * OrderPitch(count)));
    PipeBarrier<PIPE_V>();
    return order_;
  }

  // Lists in order_ the members of the first `groups` groups of each row, by position.
  __aicore__ void ListMembers(const Sorted& sorted, uint32_t rows, uint32_t groups) const {
    const uint32_t padded = RoundUp(groups, kSortLanes);
    const auto count = static_cast<int32_t>(rows * padded);
    const Floats marks = As<float>(order_);
    const Floats keys = As<float>(There());
    FillLanes(order_, rows, padded, groups, padded, kInfinity);
    ExtractMarks(marks, padded, sorted, rows, groups);
    Muls(keys, marks, -1.0F, count);
    PipeBarrier<PIPE_V>();
    Adds(order_, order_, kTagBase - kMarkBase, count);
    PipeBarrier<PIPE_V>();
    ExtractMarks(marks, OrderPitch(groups), SortRows(Here(), There(), keys, order_, rows, padded, groups), rows,
                 groups);
    ExpandGroups(order_, order_, kMarkBase, rows, groups, tags_, Work());
  }

  Format format_;
  bool getMax_;
  Bytes work_;
  Bytes bits_;
  Keys keys_;
  Floats maxima_;
  Ints order_;
  Ints tags_;
  uint32_t half_;  // the records in half of work_
};

}  // namespace ascend_reduce::kernel::top_k
