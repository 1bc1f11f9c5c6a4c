// Finds the winner of each column of a tile: first the best key, then the best mark among the lanes that hold it.
//
// A lane's mark is its step, shifted, plus the byte offset of its key. Within a column marks rise with the position on
// the axis, so they settle ties, and the winning mark says both where the value lies and what its index is.
#pragma once

#include "../keys.h"

namespace ascend_reduce::kernel::arg {

// dst = `rows` copies of the first `width` lanes of `row`. Sync: finished on return.
template <class Key>
__aicore__ inline void RepeatRow(const LocalTensor<Key>& dst, const LocalTensor<Key>& row, uint32_t rows,
                                 uint32_t width) {
  const auto pitch = static_cast<uint16_t>(width / kBlockLanes<Key>);
  AscendC::SetMaskCount();
  AscendC::SetVectorMask<Key, AscendC::MaskMode::COUNTER>(0, width);
  AscendC::Copy<Key, false>(dst, row, AscendC::MASK_PLACEHOLDER, static_cast<uint8_t>(rows),
                            AscendC::CopyRepeatParams(1, 1, pitch, 0));
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
  AscendC::PipeBarrier<PIPE_V>();
}

// Sync: everything is finished on return. Lanes that pad a row hold garbage, which stays in its own column.
template <class Key, uint32_t kPlanes>
class ColumnArgReduce {
 public:
  __aicore__ ColumnArgReduce(const ArgPass& pass, SearchMode goal, bool hasNan, const Buffers& buffers)
      : pass_(pass),
        goal_(goal),
        hasNan_(hasNan),
        buffers_(buffers),
        outputLanes_(RoundUp(pass.slabs * pass.columns, kBlockLanes<Key>)),
        keys_{buffers.Get<Key>(kArgFoldedKeys), pass.foldedLanes},
        marks_(buffers.Get<int32_t>(kArgFoldedMarks)),
        work_(buffers.Get<int32_t>(kArgWork)) {}

  // Once a pass, and best while the first tile is on its way.
  __aicore__ void BuildTables() const {
    if (pass_.wrapRows > 1) Iota(buffers_.Get<int32_t>(kArgWrapTable), pass_.rows * pass_.rowPitch, sizeof(Key));
    if (pass_.gatherRows > 1) BuildGatherTable();
  }

  // The winning mark of each output, slab by slab. `steps` is lost; without `raced` all steps are 0 and it is not read.
  __aicore__ const Positions& Run(const Planes<Key>& keys, const Positions& steps, bool raced) const {
    if (pass_.wrapRows == 1) {
      GatherAndFold(keys, steps, raced);
      return marks_;
    }
    const Positions offsets = buffers_.Get<int32_t>(kArgWrapTable);
    if (raced) AddTo(steps, offsets, pass_.rows * pass_.rowPitch);
    FoldRows(keys, raced ? steps : offsets, pass_.wrapRows, pass_.gatherRows * pass_.rowPitch);
    if (pass_.gatherRows > 1) GatherAndFold(keys_, marks_, true);
    return marks_;
  }

  // After Run: the best key of each output.
  __aicore__ const LocalTensor<Key>& BestKeys() const { return keys_.low; }

  // The axis positions, within `part`, of the first `count` winners. Their marks are left as offsets in the tile.
  __aicore__ void Locate(const Positions& positions, const Part& part, uint32_t count) const {
    const Positions steps = buffers_.Get<int32_t>(kArgSpare);
    if (part.steps > 1) {
      ShiftDown(steps, marks_, pass_.stepShift, count);
      ShiftUp(work_, steps, pass_.stepShift, count);
      Difference(marks_, marks_, work_, count);
    }
    if (pass_.slabs > 1) Difference(positions, marks_, buffers_.Get<int32_t>(kArgGatherTable), count);
    Quotients(positions, pass_.slabs > 1 ? positions : marks_, pass_.rowPitch * sizeof(Key), count, As<float>(work_));
    if (part.steps > 1) {
      StepsToStarts(steps, count, pass_.rows, pass_.length - pass_.rows - part.origin);
      AddTo(positions, steps, count);
    }
  }

 private:
  // Entry (row, output) = the offset of that output's key in that row. Lanes past the last output repeat it.
  __aicore__ void BuildGatherTable() const {
    const Positions table = buffers_.Get<int32_t>(kArgGatherTable);
    const auto lanes = static_cast<int32_t>(outputLanes_);
    const auto lastOffset =
        static_cast<int32_t>(((pass_.slabs - 1) * pass_.slabPitch + pass_.columns - 1) * sizeof(Key));
    const bool oneColumn = pass_.columns == 1;
    Iota(table, outputLanes_, static_cast<int32_t>((oneColumn ? pass_.slabPitch : 1) * sizeof(Key)));
    if (pass_.slabs > 1 && !oneColumn) {
      Quotients(marks_, table, pass_.columns * sizeof(Key), outputLanes_, As<float>(work_));
      AscendC::Muls(marks_, marks_, static_cast<int32_t>((pass_.slabPitch - pass_.columns) * sizeof(Key)), lanes);
      AscendC::PipeBarrier<PIPE_V>();
      AddTo(table, marks_, outputLanes_);
    }
    AscendC::Mins(table, table, lastOffset, lanes);
    AscendC::PipeBarrier<PIPE_V>();
    ExtendTable(table, outputLanes_, pass_.gatherRows * outputLanes_, pass_.rowPitch * sizeof(Key));
  }

  // Brings rows that do not start on blocks, or belong to several slabs, into [rows, outputs], and folds them.
  // `marks` lacks the offsets unless a fold came before.
  __aicore__ void GatherAndFold(const Planes<Key>& keys, const Positions& marks, bool marked) const {
    const Positions table = buffers_.Get<int32_t>(kArgGatherTable);
    const Positions gatheredMarks = buffers_.Get<int32_t>(kArgOffsets);
    const uint32_t count = pass_.gatherRows * outputLanes_;
    const Planes<Key> gathered{buffers_.Get<Key>(kArgGathered), RoundUp(count, kRepeatLanes<Key>)};
    for (uint32_t plane = 0; plane < kPlanes; ++plane) GatherLanes(gathered[plane], keys[plane], table, count);
    if (marked) {
      if constexpr (sizeof(Key) == 2) ShiftUp(work_, table, 1, count);
      GatherLanes(gatheredMarks, marks, sizeof(Key) == 2 ? work_ : table, count);
    }
    AscendC::PipeBarrier<PIPE_V>();
    if (marked && pass_.wrapRows == 1) AddTo(gatheredMarks, table, count);
    FoldRows(gathered, marked ? gatheredMarks : table, pass_.gatherRows, outputLanes_);
  }

  // Folds [rows, width] into keys_ and marks_. `width` is whole blocks.
  __aicore__ void FoldRows(const Planes<Key>& keys, const Positions& marks, uint32_t rows, uint32_t width) const {
    const uint32_t count = rows * width;
    const Bytes hits = buffers_.Mask(0);
    const Bytes other = buffers_.Mask(1);
    FoldPlane(keys_[kPlanes - 1], keys[kPlanes - 1], goal_.max, rows, width);
    MatchRows(hits, keys[kPlanes - 1], keys_[kPlanes - 1], rows, width);
    if (hasNan_) CompareLanes(other, keys[0], keys[0], AscendC::CMPMODE::EQ, count);
    AscendC::PipeBarrier<PIPE_V>();
    if (hasNan_) AddMissing(hits, other, count);  // a NaN makes the best key NaN, which equals nothing
    if constexpr (kPlanes == 2) {
      FoldHits(keys_[0], keys[0], goal_.max, EitherPicker<Key>(goal_.max).Worst(), rows, width);
      MatchRows(other, keys[0], keys_[0], rows, width);
      AscendC::PipeBarrier<PIPE_V>();
      Intersect(hits, other, count);
    }
    FoldHits(marks_, marks, goal_.last, goal_.last ? -1 : static_cast<int32_t>(kArgMarkLimit), rows, width);
  }

  template <class Lane>
  __aicore__ void FoldPlane(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, bool max, uint32_t rows,
                            uint32_t width) const {
    ReduceStrided(EitherPicker<Lane>(max), {dst, width}, {src, rows * width}, {1, rows * width, width},
                  buffers_.Get<Lane>(kArgSpare));
  }

  // Folds the lanes in mask 0, with `loser` standing in for the others.
  __aicore__ void FoldHits(const Positions& dst, const Positions& src, bool max, int32_t loser, uint32_t rows,
                           uint32_t width) const {
    ChooseOr(work_, buffers_.Mask(0), src, loser, rows * width);
    AscendC::PipeBarrier<PIPE_V>();
    FoldPlane(dst, work_, max, rows, width);
  }

  // The lanes that equal their column's `best`. Sync: the mask is not finished on return.
  __aicore__ void MatchRows(const Bytes& mask, const LocalTensor<Key>& keys, const LocalTensor<Key>& best,
                            uint32_t rows, uint32_t width) const {
    RepeatRow(As<Key>(work_), best, rows, width);
    CompareLanes(mask, keys, As<Key>(work_), AscendC::CMPMODE::EQ, rows * width);
  }

  const ArgPass& pass_;
  SearchMode goal_;
  bool hasNan_;
  const Buffers& buffers_;
  uint32_t outputLanes_;
  Planes<Key> keys_;
  Positions marks_;
  Positions work_;
};

}  // namespace ascend_reduce::kernel::arg
