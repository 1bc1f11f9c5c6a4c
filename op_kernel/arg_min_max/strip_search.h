// Finds the winners of rows that are much shorter than a repeat, or do not start on blocks.
//
// The tile is 16 strips of whole rows. Transposed, it is groups [length, one block], in which each lane is one row. So
// the search is element-wise, and a lane's number is that of its block.
#pragma once

#include "../common/transpose.h"
#include "hits.h"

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

// dst = the best block of each group. Unless the groups' pitch would crowd them into few banks, one call runs down
// eight of them side by side. Sync: finished on return.
template <class Lane>
__aicore__ inline void FoldGroups(const LocalTensor<Lane>& dst, const Rows<Lane>& src, uint32_t groups, bool max,
                                  const LocalTensor<Lane>& spare) {
  constexpr uint32_t kBlock = kBlockLanes<Lane>;
  const EitherPicker<Lane> picker(max);
  const uint32_t blocks = src.PitchBlocks();
  if (blocks % 4 == 0 || groups > blocks * kRepeatBlocks) {
    Fold(picker, {dst, kBlock}, src, {groups, src.pitch, kBlock}, spare);
    return;
  }
  const AscendC::BinaryRepeatParams strides(1, blocks, 1, 0, 1, 0);
  FillBits(dst, picker.Worst(), groups * kBlock);
  for (uint32_t group = 0; group < groups; group += kRepeatBlocks) {
    const LocalTensor<Lane> best = dst[group * kBlock];
    picker.Repeats(best, src.Row(group), best, Smaller(groups - group, kRepeatBlocks) * kBlock, blocks, strides);
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// The rows lie with no gaps. A tile that is not full has garbage for its other rows, which stays in their own lanes.
// Sync: keys are only read. Finished on return.
template <class Key>
__aicore__ inline void FindInStrips(const Positions& positions, const LocalTensor<Key>& keys, uint32_t rows,
                                    const ArgPass& pass, Goal goal, bool hasNan, const Buffers& buffers) {
  using Number = NumberOf<Key>;
  constexpr uint32_t kBlock = kBlockLanes<Key>;
  const uint32_t stripLanes = pass.slabs / kStrips * pass.rows;
  const uint32_t groups = pass.slabs / kBlock;
  const Rows<Key> turned{buffers.Get<Key>(kArgGathered), pass.rows * kBlock};
  const LocalTensor<Key> best = buffers.Get<Key>(kArgRowBlocks);
  if constexpr (sizeof(Key) == 2) {
    StripsToVectors(turned.data, keys, stripLanes, stripLanes);
  } else {
    TransposeBlocks(As<int32_t>(turned.data), {2, 1, stripLanes, kBlock}, As<int32_t>(keys),
                    EvenlySpaced(stripLanes / kBlock, 1), stripLanes / kBlock);
  }
  FoldGroups(best, turned, groups, goal.max, buffers.Get<Key>(kArgWork));
  const Cover cover = CoverOf(turned, groups, turned.pitch, false);
  MarkHits(turned, cover, hasNan, buffers);
  const Rows<Number> candidates = NumberHits<Key>(turned.pitch, cover, turned.pitch, goal.last, buffers);
  FoldGroups(As<Number>(best), candidates, groups, goal.last, As<Number>(turned.data));

  const LocalTensor<Number> numbers = buffers.Get<Number>(kArgRowBest);
  GatherLanes(numbers, As<Number>(best), buffers.Get<int32_t>(kArgStripOrder), rows);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Cast(positions, numbers, AscendC::RoundMode::CAST_RINT, rows);
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel::arg
