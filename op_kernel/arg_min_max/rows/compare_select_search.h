// Finds where the best key of each row stands, for any keys of one plane and for either end. See matches.h.
#pragma once

#include "../../common/tile/gather.h"
#include "matches.h"

namespace ascend_reduce::kernel::arg {

template <class Key>
class CompareSelectSearch {
 public:
  // With `byBlock`, rows are a few whole blocks and have no gaps.
  __aicore__ CompareSelectSearch(const LocalTensor<FloatOf<Key>>& laneNumbers, uint32_t longest, bool byBlock)
      : laneNumbers_(laneNumbers), longest_(longest), byBlock_(byBlock) {}

  // Only the first call does anything.
  __aicore__ void BuildTable() {
    if (!built_) Iota(As<BitsOf<Key>>(laneNumbers_), longest_, 1, kFirstNumber<Key>);
    built_ = true;
  }

  // Gives the position of each row's first match if `end` is a minimum, and otherwise that of its last match. A row
  // with no match gets a position far outside the row, which differs between the two ends.
  __aicore__ void Locate(Order end, const Ints& positions, const LocalTensor<Key>& best, const Rows<Key>& src,
                         uint32_t rows, uint32_t length, bool mayHaveNan, const Scratch& freeScratch) {
    using Number = FloatOf<Key>;
    BuildTable();
    const uint32_t batch = byBlock_ ? kRepeatBlocks * kCompareBatch : kCompareBatch;
    for (uint32_t first = 0; first < rows; first += batch) {
      const uint32_t count = ScalarMin(rows - first, batch);
      Scratch scratch = freeScratch;
      const LocalTensor<Key> bestBlocks = scratch.Take<Key>(count * kBlockLanes<Key>);
      BroadcastToBlocks(bestBlocks, best[first], count);
      const Matches<Key> matches(src.From(first * src.pitch), count, length, bestBlocks, byBlock_, mayHaveNan, scratch);
      const uint32_t pitch = RoundUp(matches.NumbersLength(), kBlockLanes<Key>);
      const Rows<Number> numbers = matches.SelectNumbers(end, laneNumbers_, pitch, scratch);
      // The blocks are no longer needed, and have room for the winning numbers.
      ReduceRows(end, As<Number>(bestBlocks), numbers, count, matches.NumbersLength(), scratch);
      NumbersToPositions(positions[first], As<Number>(bestBlocks), count);
    }
  }

 private:
  LocalTensor<FloatOf<Key>> laneNumbers_;
  uint32_t longest_;
  bool byBlock_;
  bool built_ = false;
};

}  // namespace ascend_reduce::kernel::arg
