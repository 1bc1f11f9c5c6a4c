// The selection itself: from a tile of elements in the buffer to the offsets of the best of each line, in order.
//
// Ties: every sort is stable and is given its keys in the order of their positions.
// Sync: finished on return.
#pragma once

#include "grader.h"

namespace ascend_reduce::kernel::top_k {

// Winners come in rows of this pitch.
__aicore__ inline uint32_t OrderPitch(uint32_t k) { return RoundUp(k, kBlockLanes<int32_t>); }

// The least pitch for a line of `length`, if its best `k` are to be found through `levels` levels of groups.
__aicore__ inline uint32_t LinePitch(uint32_t length, uint32_t k, uint32_t levels) {
  return RoundUp(Larger(length, k << (3 * levels)), kSortLanes << (3 * levels));
}

__aicore__ inline Layout OneLine(uint32_t length, uint32_t k, uint32_t levels) {
  return {1, LinePitch(length, k, levels), length, {}};
}

class Ranker : public Grader {
 public:
  __aicore__ Ranker(TPipe& pipe, Format format, bool getMax, const TopKBuffers& sizes)
      : Grader(pipe, format, getMax, sizes),
        order_(As<int32_t>(Allocate(pipe, sizes.order))),
        tags_(As<int32_t>(Allocate(pipe, sizes.tags))),
        half_(sizes.work / kLineBytes * kLineBytes / 2 / sizeof(int64_t)) {
    Iota(tags_, kBlockLanes<int32_t>, kKeyBytes);
    Adds(tags_, tags_, kTagBase, static_cast<int32_t>(kBlockLanes<int32_t>));
    PipeBarrier<PIPE_V>();
    ExtendTable(tags_, kBlockLanes<int32_t>, sizes.tags / kKeyBytes, kBlockBytes);
  }

  // Free between calls.
  __aicore__ Ints Order() const { return order_; }
  // The tags of positions 0, 1, 2...
  __aicore__ Ints Tags() const { return tags_; }

  // The offsets of the best `k` of each line, valid until the next call.
  //
  // With `levels` above 0, it sorts only the best keys of groups. The best k elements lie in the best k groups, since
  // ties go to the earlier group. So it takes those, puts them back in order of position, and sorts their members.
  __aicore__ Ints Rank(const Bytes& elements, const Layout& layout, uint32_t k, uint32_t levels,
                       Precision precision = Precision::kExact) {
    Digits digits[kMaxLevels + 1];
    Grade(digits, elements, layout, levels, precision);
    const uint32_t rows = layout.rows;
    const uint32_t groups = RoundUp(k, kSortLanes / kGroupLanes);
    uint32_t pitch = layout.pitch >> (3 * levels);
    for (uint32_t level = levels;; --level) {
      const bool merges = layout.pieces.count > 0 && digits[0].count == 1;
      const Sorted best =
          merges ? MergePieces(digits[0][0], layout) : SortDigits(digits[level], level < levels, rows, pitch, groups);
      if (level == 0) return Offsets(best, rows, merges ? k : groups);
      ListMembers(best, rows, groups);
      pitch = groups * kGroupLanes;
    }
  }

 private:
  static constexpr uint32_t kMaxLevels = 2;

  __aicore__ Records Here() const { return As<int64_t>(Work()); }
  __aicore__ Records There() const { return As<int64_t>(Work())[half_]; }

  // Makes the best key the greatest, and -0 into +0.
  __aicore__ void Orient(const Floats& dst, const Floats& src, uint32_t count) const {
    if (!GetsMax()) {
      Muls(dst, src, -1.0F, static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
    }
    Adds(dst, GetsMax() ? src : dst, 0.0F, static_cast<int32_t>(count));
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
    if (layout.pieces.count == 1) return {Here(), layout.pitch};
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

  Ints order_;
  Ints tags_;
  uint32_t half_;  // the records in half of Work()
};

}  // namespace ascend_reduce::kernel::top_k
