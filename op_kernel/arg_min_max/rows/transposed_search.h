// Finds the winners of rows that are much shorter than a repeat, or do not start on blocks.
//
// The tile is 16 strips of whole rows. Transposed, it is groups [length, one block], in which each lane is one row. So
// the search is element-wise, and a lane's number is that of its block.
#pragma once

#include "../../common/tile/transpose.h"
#include "matches.h"

namespace ascend_reduce::kernel::arg {

// Sets kArgStripOrder to the offset of each row's result, and turns the first `lanes` entries of `counting` into block
// numbers. Sync: finished on return.
template <class Key>
__aicore__ inline void BuildStripTables(const ArgPass& pass, const Positions& counting, uint32_t lanes,
                                        const Buffers& buffers) {
  constexpr int32_t kBytes = sizeof(Key);
  constexpr int32_t kBlock = kBlockBytes;
  const Positions order = buffers.Get<int32_t>(kArgStripOrder);
  const Positions strips = buffers.Get<int32_t>(kArgPositions);
  const auto count = static_cast<int32_t>(pass.slabs);
  const int32_t stripRows = count / static_cast<int32_t>(kStrips);
  // Row r of strip s is lane s of group r. With 32-bit keys the last 8 strips have groups of their own.
  Quotients(strips, counting, stripRows, count, buffers.Get<float>(kArgWork));
  AscendC::Muls(order, counting, kBlock, count);
  AscendC::Muls(strips, strips, kBytes - stripRows * kBlock, count);
  AscendC::PipeBarrier<PIPE_V>();
  AddTo(order, strips, count);
  if constexpr (kBytes == 4) AscendC::Adds(order[count / 2], order[count / 2], (stripRows - 1) * kBlock, count / 2);
  ShiftDown(counting, counting, kBytes == 4 ? 3 : 4, lanes);
}

// dst = the best of the first `length` lanes' blocks in each group. Unless the groups' pitch would crowd them into few
// banks, one call runs down eight of them side by side. Sync: finished on return.
template <class Lane>
__aicore__ inline void FoldGroups(const LocalTensor<Lane>& dst, const Rows<Lane>& src, uint32_t groups, uint32_t length,
                                  bool max, const LocalTensor<Lane>& spare) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  const EitherPicker<Lane> picker(max);
  const uint32_t blocks = length / kBlock;
  if (src.PitchBlocks() % 4 == 0 || groups > blocks * kRepeatBlocks) {
    ReduceStrided(picker, {dst, kBlock}, src, {groups, length, kBlock}, spare);
    return;
  }
  const AscendC::BinaryRepeatParams strides(1, src.PitchBlocks(), 1, 0, 1, 0);
  FillBits(dst, picker.Worst(), groups * kBlock);
  for (uint32_t group = 0; group < groups; group += kRepeatBlocks) {
    const LocalTensor<Lane> best = dst[group * kBlock];
    picker.Repeats(best, src.Row(group), best, ScalarMin(groups - group, kRepeatBlocks) * kBlock, blocks, strides);
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// The rows lie with no gaps. A tile that is not full has garbage for its other rows, which stays in their own lanes.
// Sync: keys are only read. Everything is finished on return.
template <class Key>
class StripSearch {
 public:
  using Number = NumberOf<Key>;

  __aicore__ StripSearch(const ArgPass& pass, SearchMode goal, const Buffers& buffers)
      : goal_(goal),
        buffers_(buffers),
        stripLanes_(pass.slabs / kStrips * pass.rows),
        groups_(pass.slabs / kBlock),
        turned_{buffers.Get<Key>(kArgGathered), pass.rows * kBlock},
        best_(buffers.Get<Key>(kArgRowBlocks)) {}

  __aicore__ void BestKeys(const LocalTensor<Key>& keys) const {
    if constexpr (sizeof(Key) == 2) {
      StripsToVectors(turned_.data, keys, stripLanes_, stripLanes_);
    } else {
      TransposeBlocks(As<int32_t>(turned_.data), {2, 1, stripLanes_, kBlock}, As<int32_t>(keys),
                      EvenlySpaced(stripLanes_ / kBlock, 1), stripLanes_ / kBlock);
    }
    FoldGroups(best_, turned_, groups_, turned_.pitch, goal_.max, buffers_.Get<Key>(kArgWork));
  }

  // After BestKeys: the position of each row's winner.
  __aicore__ void BestNumbers(const LocalTensor<Number>& dst, uint32_t rows, bool hasNan) const {
    const CallLayout cover = CoverOf(turned_, groups_, turned_.pitch, false);
    const uint32_t pitch = ScalarMin(turned_.pitch, kRepeatLanes<Key> + kBlock);  // nine blocks spread over the banks
    MarkHits(turned_, cover, hasNan, buffers_);
    const Candidates<Number> candidates = NumberHits<Key>(cover, turned_.pitch, pitch, goal_.last, buffers_);
    FoldGroups(As<Number>(best_), candidates.rows, groups_, candidates.length, goal_.last, As<Number>(turned_.data));
    PutInOrder(dst, rows);
  }

  // The results of the last step, row by row.
  template <class Lane>
  __aicore__ void PutInOrder(const LocalTensor<Lane>& dst, uint32_t rows) const {
    GatherLanes(dst, As<Lane>(best_), buffers_.Get<int32_t>(kArgStripOrder), rows);
    AscendC::PipeBarrier<PIPE_V>();
  }

 private:
  static constexpr uint32_t kBlock = kBlockLanes<Key>;

  SearchMode goal_;
  const Buffers& buffers_;
  uint32_t stripLanes_;
  uint32_t groups_;
  Rows<Key> turned_;
  LocalTensor<Key> best_;
};

}  // namespace ascend_reduce::kernel::arg
