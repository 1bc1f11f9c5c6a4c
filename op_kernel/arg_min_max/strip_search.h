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

// The rows lie with no gaps. A tile that is not full has garbage for its other rows, which stays in their own lanes.
// Sync: keys are only read. Finished on return.
template <class Key>
__aicore__ inline void FindInStrips(const Positions& positions, const LocalTensor<Key>& keys, uint32_t rows,
                                    const ArgPass& pass, Goal goal, bool hasNan, const Buffers& buffers) {
  using Number = NumberOf<Key>;
  constexpr uint32_t kBlock = kBlockLanes<Key>;
  const uint32_t stripLanes = pass.slabs / kStrips * pass.rows;
  const Wrap groups{pass.slabs / kBlock, pass.rows * kBlock, kBlock};
  const Rows<Key> turned{buffers.Get<Key>(kArgGathered), groups.length};
  const Rows<Key> best{buffers.Get<Key>(kArgRowBlocks), kBlock};
  if constexpr (sizeof(Key) == 2) {
    StripsToVectors(turned.data, keys, stripLanes, stripLanes);
  } else {
    TransposeBlocks(As<int32_t>(turned.data), {2, 1, stripLanes, kBlock}, As<int32_t>(keys),
                    EvenlySpaced(stripLanes / kBlock, 1), stripLanes / kBlock);
  }
  Fold(EitherPicker<Key>(goal.max), best, turned, groups, buffers.Get<Key>(kArgWork));
  const Rows<Number> candidates = NumberHits(turned, groups.groups, groups.length, goal.last, hasNan, buffers);
  Fold(EitherPicker<Number>(goal.last), {As<Number>(best.data), kBlock}, candidates, groups, As<Number>(turned.data));

  const LocalTensor<Number> numbers = buffers.Get<Number>(kArgRowBest);
  GatherLanes(numbers, As<Number>(best.data), buffers.Get<int32_t>(kArgStripOrder), rows);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Cast(positions, numbers, AscendC::RoundMode::CAST_RINT, rows);
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel::arg
