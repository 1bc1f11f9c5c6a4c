// Sorts a list of candidates or a sample, and finds ranks in it by value or by mass. Rank 0 is the greatest.
#pragma once

#include "../arg_top_k/select/sort.h"
#include "../common/tile/sum.h"
#include "collector.h"

namespace ascend_reduce::kernel::top_p {

// Sorts a list that is not empty and has no NaN, in place. The order of +0 and -0 does not matter here.
// Sync: the scalar pipe waits, so that it may read the list.
__aicore__ inline void SortList(const List& list, Scratch scratch) {
  const uint32_t count = PadTo(kSortLanes, list.values, list.size);
  const top_k::SortBuffers buffers = top_k::TakeSortBuffers(count, scratch);
  // With copies of its sign bit as the payload, a record is the key's bits as an int64. One Cast then gives the key
  // back.
  const Ints signs = As<int32_t>(buffers.pong);
  ShiftRight(signs, As<int32_t>(list.values), 31, count);
  PipeBarrier<PIPE_V>();
  const Rows<int64_t> records = top_k::SortRows(buffers, list.values, signs, 1, count, count);
  Cast(As<int32_t>(list.values), records.data, RoundMode::CAST_NONE, list.size);
  SYNC_PIPES(V_S);
}

// The ranks from `first` up to `end`.
struct Ranks {
  uint32_t first;
  uint32_t end;

  __aicore__ uint32_t Count() const { return end - first; }
};

// The first of some ranks whose value is below a cut, or else their end.
__aicore__ inline uint32_t FirstBelow(const Floats& sorted, Ranks ranks, Cut cut) {
  while (ranks.first < ranks.end) {
    const uint32_t middle = (ranks.first + ranks.end) / 2;
    ranks = cut.Passes(sorted.GetValue(middle)) ? Ranks{middle + 1, ranks.end} : Ranks{ranks.first, middle};
  }
  return ranks.first;
}

__aicore__ inline uint32_t CountAbove(const List& sorted, Cut cut) {
  return FirstBelow(sorted.values, {0, sorted.size}, cut);
}

// The masses of some values of a list, with the sums of each 8, 64 and 512 of them. It lives in scratch.
// Sync: the scalar pipe waits in the constructor, and reads the scratch afterwards.
class MassTree {
 public:
  __aicore__ MassTree(const Floats& values, Ranks ranks, float reference, Scratch& scratch) : ranks_(ranks) {
    uint32_t count = RoundUp(ranks.end, kScanUnit);
    levels_[0] = scratch.Take<float>(count);
    ToMasses(levels_[0], values, reference, ranks.end);
    FillLanes({As<int32_t>(levels_[0]), 0}, 1, 0, ranks.first, 0);
    FillLanes({As<int32_t>(levels_[0]), 0}, 1, ranks.end, count, 0);
    PipeBarrier<PIPE_V>();
    for (uint32_t level = 1; level < kLevels; ++level) {
      levels_[level] = scratch.Take<float>(RoundUp(count, kRepeatWords) / kBlockWords);
      SumBlocks(levels_[level], {levels_[level - 1], kRepeatWords}, CeilDiv(count, kRepeatWords), kAllLanes);
      count /= kBlockWords;
    }
    roots_ = count;
    SYNC_PIPES(V_S);
  }

  __aicore__ float Total() const {
    float total = 0;
    for (uint32_t root = 0; root < roots_; ++root) total += levels_[kLevels - 1].GetValue(root);
    return total;
  }

  // The first rank at which the masses add up to `mass`, or else the last rank.
  __aicore__ uint32_t RankReaching(float mass) const {
    uint32_t node = 0;
    for (uint32_t level = kLevels; level-- > 0;) {
      node *= kBlockWords;
      const uint32_t last = node + (level + 1 == kLevels ? roots_ : kBlockWords) - 1;
      for (; node < last; ++node) {
        const float sum = levels_[level].GetValue(node);
        if (sum >= mass) break;
        mass -= sum;
      }
    }
    return ScalarMin(ScalarMax(node, ranks_.first), ranks_.end - 1);
  }

 private:
  static constexpr uint32_t kLevels = 4;

  Ranks ranks_;
  Floats levels_[kLevels];
  uint32_t roots_;
};

}  // namespace ascend_reduce::kernel::top_p
