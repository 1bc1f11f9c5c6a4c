// Finds the first winner of each row of half or float keys by the index that the reductions give with their value.
//
// That index is the lowest of equal lanes, but it is unspecified if the value is NaN, or a zero among both zeros. So
// the search gives up on a tile in which any row's best key is NaN or zero, before it uses an index.
#pragma once

#include "../../common/tile/masks.h"
#include "../row_best.h"

namespace ascend_reduce::kernel::arg {

// A row has at most half as many groups as a repeat has lanes. Sync: keys are only read. Finished on return.
template <class Key>
class HardwareIndexSearch {
 public:
  __aicore__ HardwareIndexSearch(const ArgPass& pass, bool max, const Buffers& buffers)
      : pass_(pass),
        max_(max),
        pairs_(buffers.Get<Key>(kArgRowBlocks)),
        groupPairs_(buffers.Get<Key>(kArgGroupPairs)),
        pairStarts_(buffers.Get<int32_t>(kArgPairStarts)),
        offsets_(buffers.Get<int32_t>(kArgWork)) {}

  // For the one length beyond a repeat that several rows may have.
  __aicore__ void BuildTable(uint32_t length) const {
    if (length > kLanes && pass_.slabs > 1) Iota(pairStarts_, pass_.slabs, PairPitch(length) * sizeof(Key));
  }

  // Gives each row's position and its key, or false. `mayFail` says that a best key may be NaN or -0.
  __aicore__ bool Find(const Positions& positions, const LocalTensor<Key>& best, const Rows<Key>& src, uint32_t rows,
                       uint32_t length, bool mayFail) const {
    constexpr auto kPairs = ReduceOrder::ORDER_VALUE_INDEX;
    if (length <= kLanes) {
      ReduceRepeats(pairs_, 1, src, rows, static_cast<int32_t>(length), max_, kPairs);
    } else {
      const Rows<Key> groupPairs{groupPairs_, PairPitch(length)};
      ReduceGroups(groupPairs, src, rows, length, max_, kPairs);
      const uint32_t groups = CeilDiv(length, kLanes);
      uint64_t values[] = {EvenLanes(ScalarMin(groups, 32)), EvenLanes(ScalarMax(groups, 32) - 32)};
      ReduceRepeats(pairs_, 1, groupPairs, rows, values, max_, kPairs);
    }
    AscendC::PipeBarrier<PIPE_V>();
    Unzip(best, positions, rows);
    if (mayFail && !AllNonzeroNumbers(best, rows, pairs_)) return false;
    if (length > kLanes) AddLanesInGroups(positions, rows);
    return true;
  }

 private:
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  __aicore__ static uint32_t PairPitch(uint32_t length) {
    return RoundUp(2 * CeilDiv(length, kLanes), kBlockLanes<Key>);
  }

  // The bits of the first `count` even lanes, up to 32.
  __aicore__ static uint64_t EvenLanes(uint32_t count) {
    return BitsBelow(static_cast<int32_t>(2 * count)) & ~kOddLanes;
  }

  __aicore__ void Unzip(const LocalTensor<Key>& best, const Positions& positions, uint32_t rows) const {
    TakeEverySecond(best, pairs_, Parity::kEven, rows);
    if constexpr (sizeof(Key) == 2) {
      ShiftDown(positions, As<int32_t>(pairs_), 16, rows);
    } else {
      TakeEverySecond(positions, As<int32_t>(pairs_), Parity::kOdd, rows);
      AscendC::PipeBarrier<PIPE_V>();
    }
  }

  // From the lane of each row's winning pair, which is twice its group, to the position in the row.
  __aicore__ void AddLanesInGroups(const Positions& positions, uint32_t rows) const {
    const Positions lanes = As<int32_t>(pairs_);
    ShiftUp(offsets_, positions, sizeof(Key) / 2, rows);
    if (pass_.slabs > 1) AddTo(offsets_, pairStarts_, rows);
    // The last word of the pair: for half that is all of it.
    AscendC::Gather(lanes, As<int32_t>(groupPairs_), As<uint32_t>(offsets_), 2 * sizeof(Key) - 4, rows);
    AscendC::Muls(positions, positions, int32_t{kLanes / 2}, static_cast<int32_t>(rows));
    AscendC::PipeBarrier<PIPE_V>();
    if constexpr (sizeof(Key) == 2) ShiftDown(lanes, lanes, 16, rows);
    AddTo(positions, lanes, rows);
  }

  const ArgPass& pass_;
  bool max_;
  LocalTensor<Key> pairs_;
  LocalTensor<Key> groupPairs_;
  Positions pairStarts_;
  Positions offsets_;
};

}  // namespace ascend_reduce::kernel::arg
