// Finds the winners of rows that are much shorter than a repeat, or that do not start on blocks.
//
// The tile is 16 strips of whole rows. After a transposition it is a list of *groups*. A group has one block for each
// position of a row, and each lane of those blocks belongs to another strip. For rows of three elements:
//
//   strip a:  a0 a1 a2 | a3 a4 a5          group 0:  [a0 b0 ...] [a1 b1 ...] [a2 b2 ...]
//   strip b:  b0 b1 b2 | b3 b4 b5    ->    group 1:  [a3 b3 ...] [a4 b4 ...] [a5 b5 ...]
//
// So the search is vertical, and a lane's number is that of its block. A block of 32-bit keys has only 8 lanes, so the
// groups of strips 8 to 15 then follow all those of strips 0 to 7.
#pragma once

#include "../../common/tile/gather.h"
#include "matches.h"

namespace ascend_reduce::kernel::arg {

// The rows have no gaps. In a tile that is not full, the missing rows are uninitialized and stay in their own lanes.
template <class Key>
class TransposedSearch {
 public:
  // The transposed keys and the best key of each of their rows, one block for each group.
  struct Transposed {
    Rows<Key> groups;
    LocalTensor<Key> best;
  };

  // A full tile has `rows` rows of `length`.
  __aicore__ TransposedSearch(const LocalTensor<FloatOf<Key>>& laneNumbers, const Ints& order, uint32_t rows,
                              uint32_t length)
      : laneNumbers_(laneNumbers), order_(order), rows_(rows), length_(length) {}

  // Entry r of order_ is the byte offset of row r's result: row i of strip s is lane s of group i.
  __aicore__ void BuildTables(Scratch scratch) const {
    constexpr int32_t kGroupBytes = kBlockBytes;
    const int32_t stripRows = rows_ / kStrips;
    const Ints strips = scratch.Take<int32_t>(rows_);
    Duplicate(As<BitsOf<Key>>(laneNumbers_), kFirstNumber<Key>, kBlock);
    Iota(order_, rows_);
    DivideBy(strips, order_, stripRows, rows_);
    MultiplyBy(order_, order_, kGroupBytes, rows_);
    AddMultiple(order_, order_, strips, int32_t{sizeof(Key)} - stripRows * kGroupBytes, rows_, scratch);
    if constexpr (sizeof(Key) == 4)
      Adds(order_[rows_ / 2], order_[rows_ / 2], (stripRows - 1) * kGroupBytes, rows_ / 2);
    ExtendTable(As<BitsOf<Key>>(laneNumbers_), kBlock, length_ * kBlock, 1);
  }

  // Transposes a tile into scratch, and gives the best key of each of its first `rows` rows.
  __aicore__ Transposed FindBestKeys(Order order, const LocalTensor<Key>& best, const LocalTensor<Key>& keys,
                                     uint32_t rows, Scratch& scratch) const {
    const uint32_t stripLanes = rows_ / kStrips * length_;
    // Compare reads to the end of the repeat in which the last group ends.
    const Transposed tile{{scratch.Take<Key>(rows_ * length_ + kRepeatLanes<Key>), length_ * kBlock},
                          scratch.Take<Key>(rows_)};
    const BlockPattern to = sizeof(Key) == 2 ? EvenlySpaced(1, kStrips) : InPairs(1, stripLanes, kBlock);
    TransposeBlocks(tile.groups.data, to, keys, EvenlySpaced(stripLanes / kBlock, 1), stripLanes / kBlock);
    ReduceGroups(order, tile.best, tile.groups, tile.groups.pitch, scratch);
    GatherLanes(best, tile.best, order_, rows);
    PipeBarrier<PIPE_V>();
    return tile;
  }

  // Gives the position of each row's first match if `end` is a minimum, and otherwise that of its last match.
  __aicore__ void Locate(Order end, const Ints& positions, const Transposed& tile, uint32_t rows, bool mayHaveNan,
                         Scratch scratch) const {
    using Number = FloatOf<Key>;
    const Matches<Key> matches(tile.groups, Groups(), tile.groups.pitch, tile.best, /*byBlock=*/false, mayHaveNan,
                               scratch);
    // Groups that are nine blocks apart use all banks.
    const uint32_t pitch = ScalarMin(tile.groups.pitch, kRepeatLanes<Key> + kBlock);
    const Rows<Number> numbers = matches.SelectNumbers(end, laneNumbers_, pitch, scratch);
    // The transposed keys are no longer needed, so their memory takes the winning numbers.
    const LocalTensor<Number> inOrder = As<Number>(tile.groups.data);
    ReduceGroups(end, As<Number>(tile.best), numbers, matches.NumbersLength(), scratch);
    GatherLanes(inOrder, As<Number>(tile.best), order_, rows);
    PipeBarrier<PIPE_V>();
    NumbersToPositions(positions, inOrder, rows);
  }

 private:
  static constexpr uint32_t kBlock = kBlockLanes<Key>;

  __aicore__ uint32_t Groups() const { return rows_ / kBlock; }

  // Reduces the first `length` lanes of each group to one block. One instruction accumulates eight groups side by side,
  // unless their pitch would crowd them into a few banks.
  template <class Lane>
  __aicore__ void ReduceGroups(Order order, const LocalTensor<Lane>& dst, const Rows<Lane>& src, uint32_t length,
                               Scratch scratch) const {
    const uint32_t blocks = length / kBlock;
    if (src.PitchBlocks() % 4 == 0 || Groups() > blocks * kRepeatBlocks) {
      return ReduceStrided(order, {dst, kBlock}, src, {Groups(), length, kBlock}, scratch);
    }
    FillBits(dst, order.Identity<Lane>(), rows_);
    for (uint32_t group = 0; group < Groups(); group += kRepeatBlocks) {
      const LocalTensor<Lane> best = dst[group * kBlock];
      order.Combine(best, src.Row(group), best, ScalarMin(Groups() - group, kRepeatBlocks) * kBlock, blocks,
                    BinaryRepeatParams(1, src.PitchBlocks(), 1, 0, 1, 0));
    }
    PipeBarrier<PIPE_V>();
  }

  LocalTensor<FloatOf<Key>> laneNumbers_;
  Ints order_;
  uint32_t rows_;
  uint32_t length_;
};

}  // namespace ascend_reduce::kernel::arg
