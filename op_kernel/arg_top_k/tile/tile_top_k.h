// The selection itself: from a tile of elements in the buffer to the offsets of the best of each line, in order.
//
// Ties: every sort is stable and is given its keys in the order of their positions.
// Sync: finished on return.
#pragma once

#include "key_builder.h"

namespace ascend_reduce::kernel::top_k {

// Winners come in rows of this pitch.
__aicore__ inline uint32_t OrderPitch(uint32_t k) { return RoundUp(k, kBlockLanes<int32_t>); }

// The least pitch for a line of `length`, if its best `k` are to be found through `levels` levels of groups.
__aicore__ inline uint32_t LinePitch(uint32_t length, uint32_t k, uint32_t levels) {
  return RoundUp(ScalarMax(length, k << (3 * levels)), kSortLanes << (3 * levels));
}

__aicore__ inline Layout OneLine(uint32_t length, uint32_t k, uint32_t levels) {
  return {1, LinePitch(length, k, levels), length, {}};
}

class TileTopK : public KeyBuilder {
 public:
  __aicore__ TileTopK(TPipe& pipe, Format format, bool getMax, const TopKBuffers& sizes)
      : KeyBuilder(pipe, format, getMax, sizes),
        order_(As<int32_t>(Allocate(pipe, sizes.order))),
        tags_(As<int32_t>(Allocate(pipe, sizes.tags))),
        tagCount_(sizes.tags / kKeyBytes),
        half_(sizes.work / kLineBytes * kLineBytes / 2 / sizeof(int64_t)) {
    Iota(tags_, tagCount_, kKeyBytes, kTagBase);
  }

  // Free between calls.
  __aicore__ Ints Order() const { return order_; }
  // The tags of positions 0, 1, 2...
  __aicore__ Ints Tags() const { return tags_; }

  // Their offsets.
  __aicore__ void FirstOffsets(const Ints& dst, uint32_t count) const {
    Adds(dst, tags_, -kTagBase, static_cast<int32_t>(ScalarMin(count, tagCount_)));
    PipeBarrier<PIPE_V>();
    ExtendTable(dst, tagCount_, count, static_cast<int32_t>(tagCount_ * kKeyBytes));
  }

  // The offsets of the best `k` of each line, valid until the next call.
  //
  // Types of several digits are first ranked by their coarse keys alone. That is exact if the best k + 1 all differ.
  // Each failure costs a ranking, so data with many ties soon ends the trials.
  __aicore__ Ints Rank(const Bytes& elements, const Layout& layout, uint32_t k, uint32_t levels,
                       Precision precision = Precision::kExact) {
    Digits digits[kMaxLevels + 1];
    const bool tries = precision == Precision::kExact && Tries(layout, k, levels);
    const Precision got = Grade(digits, elements, layout, levels, tries ? Precision::kTrial : precision);
    if (tries && got != Precision::kExact) {
      if (got == Precision::kTrial && Trial(digits, layout, k, levels)) {
        credit_ = ScalarMin(credit_ + 1, kMostCredit);
        return order_;
      }
      credit_ -= kFailureCost;
      Grade(digits, elements, layout, levels);
    }
    if (levels == 0 && layout.pieces.count == 0 && layout.pitch >= (tries ? kLongAfterTrial : kLongLine)) {
      DropIdleDigits(digits[0], layout);
    }
    if (layout.pieces.count > 0 && digits[0].count == 1) return Offsets(MergePieces(digits[0][0], layout), 1, k);
    return Offsets(Best(digits, layout, Kept(k), levels), layout.rows, Kept(k));
  }

  // About the coarse key of this rank, counted from 1, among the best keys of the groups of `count` elements, which
  // fill whole sorts. The scalar pipe waits for the answer.
  __aicore__ float KeyAtRank(const Bytes& elements, uint32_t count, uint32_t rank, uint32_t levels) {
    Digits digits[kMaxLevels + 1];
    Grade(digits, elements, {1, count, count, {}}, levels, Precision::kCoarse);
    const Sorted sorted = SortDigits(digits[levels], false, 1, count >> (3 * levels), Kept(rank));
    SYNC_PIPES(V_S);
    const float key = As<float>(sorted.records).GetValue(2 * (rank - 1));
    SYNC_PIPES(S_V);
    return GetsMax() ? key : -key;
  }

 private:
  static constexpr uint32_t kMaxLevels = 2;
  static constexpr int32_t kFailureCost = 2;  // in successes
  static constexpr int32_t kMostCredit = 8;
  // Lines this long repay a look at each digit before it is sorted. After a failed trial, idle ones are likelier.
  static constexpr uint32_t kLongLine = 1536;
  static constexpr uint32_t kLongAfterTrial = 128;

  __aicore__ static uint32_t Kept(uint32_t k) { return RoundUp(k, kSortLanes / kGroupLanes); }

  // With `levels` above 0, it sorts only the best keys of groups. The best elements lie in as many best groups, since
  // ties go to the earlier group. So it takes those, puts them back in order of position, and sorts their members.
  __aicore__ Sorted Best(const Digits* digits, const Layout& layout, uint32_t keep, uint32_t levels) const {
    uint32_t pitch = layout.pitch >> (3 * levels);
    for (uint32_t level = levels;; --level) {
      const Sorted best = SortDigits(digits[level], level < levels, layout.rows, pitch, keep);
      if (level == 0) return best;
      ListMembers(best, layout.rows, keep);
      pitch = keep * kGroupLanes;
    }
  }

  __aicore__ bool Tries(const Layout& layout, uint32_t k, uint32_t levels) const {
    return Type().Digits() > 1 && credit_ > 0 && layout.pieces.count == 0 && k < kMostOnTrial &&
           2 * k <= layout.length >> (3 * levels);
  }

  // Ranks by coarse keys, and gives whether each of the best `k` differs from the next.
  __aicore__ bool Trial(const Digits* digits, const Layout& layout, uint32_t k, uint32_t levels) const {
    const uint32_t rows = layout.rows;
    const uint32_t pitch = OrderPitch(k + 1);
    const uint32_t count = rows * pitch;
    const uint32_t gap = RoundUp(count, kLanes);
    const Sorted best = Best(digits, layout, Kept(k + 1), levels);
    Ints offsets = order_;
    if (pitch != OrderPitch(k)) {
      offsets = As<int32_t>(KeyMaker().Room(1));
      ToOffsets(offsets, best, rows, pitch);
    }
    Offsets(best, rows, OrderPitch(k));
    const Floats keys = As<float>(Work());
    const Ints own = Work()[gap];
    const Floats next = keys[2 * gap];
    Gather(keys, digits[0][0], As<uint32_t>(offsets), 0, count);
    FirstOffsets(own, count);
    Gather(next, keys, As<uint32_t>(own), kKeyBytes, count);
    PipeBarrier<PIPE_V>();
    Sub(next, GetsMax() ? next : keys, GetsMax() ? keys : next, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    FillLanes(As<int32_t>(next), rows, pitch, k, pitch, LaneTraits<float>::kWorst<Greatest>);
    PipeBarrier<PIPE_V>();
    return FloatOf(Peak(next, count)) < 0;
  }

  __aicore__ Records Here() const { return As<int64_t>(Work()); }
  __aicore__ Records There() const { return As<int64_t>(Work())[half_]; }

  // The keys with the best as the greatest, and one kind of zero: `dst`, or `src` if they are so already.
  __aicore__ Floats Orient(const Floats& dst, const Floats& src, uint32_t count) const {
    Floats keys = src;
    if (!GetsMax()) {
      Muls(dst, keys, -1.0F, static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
      keys = dst;
    }
    if (Type().IsInteger()) return keys;
    Adds(dst, keys, 0.0F, static_cast<int32_t>(count));
    PipeBarrier<PIPE_V>();
    return dst;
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
        if (GetsMax() && Type().IsInteger()) PipeBarrier<PIPE_V>();  // Orient passes none
      }
      const Floats oriented = Orient(keys, listed ? keys : digits[digit], count);
      const Sorted sorted =
          SortRows(Here(), There(), oriented, listed ? order_ : tags_, rows, pitch, digit == 0 ? keep : pitch);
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
    if (GetsMax() && Type().IsInteger()) CopyBlocks(As<uint8_t>(planes), As<uint8_t>(keys), layout.pitch * kKeyBytes);
    Orient(As<float>(planes), keys, layout.pitch);
    JoinWords(As<uint8_t>(Here()), planes, gap, layout.pitch, As<int32_t>(There()));
    if (layout.pieces.count == 1) return {Here(), layout.pitch};
    MergeLists(There(), Here(), layout.pieces, 1);
    PipeBarrier<PIPE_V>();
    return {There(), layout.pitch};
  }

  __aicore__ static void ToOffsets(const Ints& dst, const Sorted& sorted, uint32_t rows, uint32_t count) {
    ExtractMarks(As<float>(dst), OrderPitch(count), sorted, rows, count);
    Adds(dst, dst, -kMarkBase, static_cast<int32_t>(rows * OrderPitch(count)));
    PipeBarrier<PIPE_V>();
  }

  __aicore__ Ints Offsets(const Sorted& sorted, uint32_t rows, uint32_t count) const {
    ToOffsets(order_, sorted, rows, count);
    return order_;
  }

  // Lists in order_ the members of the first `groups` groups of each row, by position.
  __aicore__ void ListMembers(const Sorted& sorted, uint32_t rows, uint32_t groups) const {
    const uint32_t padded = RoundUp(groups, kSortLanes);
    const auto count = static_cast<int32_t>(rows * padded);
    const Floats marks = As<float>(order_);
    const Floats keys = As<float>(There());
    // Shifted so, marks are floats from -2 down that fall as their offsets rise.
    constexpr uint32_t kShift = 6;
    FillLanes(order_, rows, padded, groups, padded, kMarkBase + (kTagBase >> kShift));
    ExtractMarks(marks, padded, sorted, rows, groups);
    ShiftLeft(As<uint32_t>(keys), As<uint32_t>(marks), kShift, count);
    PipeBarrier<PIPE_V>();
    Adds(order_, order_, kTagBase - kMarkBase, count);
    PipeBarrier<PIPE_V>();
    ExtractMarks(marks, OrderPitch(groups), SortRows(Here(), There(), keys, order_, rows, padded, groups), rows,
                 groups);
    ExpandGroups(order_, order_, kMarkBase, rows, groups, tags_, Work());
  }

  Ints order_;
  Ints tags_;
  uint32_t tagCount_;
  int32_t credit_ = kFailureCost;  // trials go on while it lasts
  uint32_t half_;                  // the records in half of Work()
};

}  // namespace ascend_reduce::kernel::top_k
