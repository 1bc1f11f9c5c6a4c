// Finds the first winner of each row of half or float keys, by the index that WholeReduce gives with its value.
//
// That index is the lowest among equal lanes. But it is unspecified if the value is NaN, or if both zeros occur. So the
// search gives up on a tile in which the best key of any row is NaN or zero, before it uses an index.
//
// A row of several repeats takes two rounds. The first gives a pair (value, lane) for each repeat, and the second finds
// the best value among a row's pairs. If that is the value in lane 2r, the position is r x lanes + the lane of pair r.
#pragma once

#include "../keys.h"
#include "tiling.h"

namespace ascend_reduce::kernel::arg {

template <class Key>
class HardwareIndexSearch {
 public:
  // A tile has up to `rows` rows of up to `longest` keys.
  __aicore__ HardwareIndexSearch(const Ints& pairStarts, uint32_t rows, uint32_t longest)
      : pairStarts_(pairStarts),
        rows_(rows),
        pairPitch_(PairPitch(longest, kLanes)),
        hasTable_(rows > 1 && longest > kLanes) {}

  __aicore__ void BuildTable() const {
    if (hasTable_) Iota(pairStarts_, rows_, pairPitch_ * sizeof(Key));
  }

  // Gives each row's best key and its position. If it `mayFail`, it returns false on a best key that is NaN or zero.
  __aicore__ bool Find(Order order, const Ints& positions, const LocalTensor<Key>& best, const Rows<Key>& src,
                       uint32_t rows, uint32_t length, bool mayFail, Scratch scratch) const {
    const bool twoRounds = length > kLanes;
    const Rows<Key> repeatPairs{scratch.Take<Key>(twoRounds ? rows * pairPitch_ : 0), pairPitch_};
    const LocalTensor<Key> pairs = scratch.Take<Key>(2 * rows);
    if (twoRounds) {
      ReduceEachRepeat(order, repeatPairs, src, rows, length);
      order.WholeReduce(pairs, repeatPairs, rows, LaneRange(0, 2 * CeilDiv(length, kLanes), ~kOddLanes), 1, true);
    } else {
      order.WholeReduce(pairs, src, rows, LaneRange(0, length), 1, true);
    }
    PipeBarrier<PIPE_V>();
    GatherEverySecond(best, pairs, Parity::kEven, rows);
    if constexpr (sizeof(Key) == 2) {
      ShiftDown(positions, As<int32_t>(pairs), 16, rows);
    } else {
      GatherEverySecond(positions, As<int32_t>(pairs), Parity::kOdd, rows);
      PipeBarrier<PIPE_V>();
    }
    if (mayFail && !AllNonzeroNumbers(best, rows, scratch)) return false;
    if (twoRounds) AddLanesInRepeats(positions, As<int32_t>(repeatPairs.data), As<int32_t>(pairs), rows, scratch);
    return true;
  }

 private:
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  // The instructions run along the rows, unless running across them takes far fewer.
  __aicore__ static void ReduceEachRepeat(Order order, const Rows<Key>& pairs, const Rows<Key>& src, uint32_t rows,
                                          uint32_t length) {
    const uint32_t whole = length / kLanes;
    const bool adjacent = src.pitch == whole * kLanes && pairs.pitch == 2 * whole;
    const bool alongRows = adjacent || rows < 2 * whole;
    const uint32_t together = adjacent ? rows : 1;
    for (uint32_t row = 0; alongRows && row < rows; row += together) {
      order.WholeReduce(pairs.Row(row), {src.Row(row), kLanes}, together * whole, LaneRange(0, kLanes), 1, true);
    }
    for (uint32_t repeat = alongRows ? whole : 0; repeat * kLanes < length; ++repeat) {
      order.WholeReduce(pairs.data[2 * repeat], src.From(repeat * kLanes), rows,
                        LaneRange(0, ScalarMin(length - repeat * kLanes, kLanes)), pairs.pitch / 2, true);
    }
    PipeBarrier<PIPE_V>();
  }

  // Turns the lane of each row's winning pair into the position in the row. It overwrites `lanes`.
  __aicore__ void AddLanesInRepeats(const Ints& positions, const Ints& repeatPairs, const Ints& lanes, uint32_t rows,
                                    Scratch scratch) const {
    const Ints offsets = scratch.Take<int32_t>(rows);
    ShiftUp(offsets, positions, sizeof(Key) / 2, rows);
    if (hasTable_) AddLanes(offsets, offsets, pairStarts_, rows);
    // This reads the last word of the pair. For half, that is the whole pair.
    GatherLanes(lanes, repeatPairs, offsets, rows, 2 * sizeof(Key) - kWordBytes);
    MultiplyBy(positions, positions, kLanes / 2, rows);
    if constexpr (sizeof(Key) == 2) ShiftDown(lanes, lanes, 16, rows);
    AddLanes(positions, positions, lanes, rows);
  }

  Ints pairStarts_;
  uint32_t rows_;
  uint32_t pairPitch_;
  bool hasTable_;
};

}  // namespace ascend_reduce::kernel::arg
