// The last axis, for long rows. One pass of plain Max or Min lists the best key of each chunk. The list's winner names
// the chunk that holds the row's, and only that chunk is read again and searched.
#pragma once

#include "whole_rows.h"

namespace ascend_reduce::kernel::arg {

// A task is some rows, or one part of one row.
template <class T>
class LongRowSearch {
 public:
  __aicore__ explicit LongRowSearch(const PassContext& sweep)
      : sweep_(sweep), pass_(sweep.pass), tiles_(sweep), list_(sweep.buffers.Get<Key>(kArgChunkBest)) {}

  __aicore__ void Run() {
    const Range tasks = OwnTasks(pass_, CeilDiv(pass_.outer, pass_.slabs) * pass_.parts);
    for (uint64_t task = tasks.begin; task < tasks.end; ++task) {
      const uint64_t row = task / pass_.parts * pass_.slabs;
      const uint32_t rows = RowsFrom(pass_, row);
      const Part part = PartOf(pass_, task % pass_.parts);
      const uint64_t listOffset = (row * CeilDiv(pass_.length, pass_.rows) + part.firstStep) * sizeof(Key);
      const Runs listRun = Contiguous(part.steps * sizeof(Key));
      sweep_.results.Reclaim();
      if (pass_.method == kArgSearchLists) {
        CopyIn(As<uint8_t>(list_), sweep_.workspace + listOffset, listRun);
        tiles_.Finder().BuildTables(pass_.rows);
        SYNC_PIPES(MTE2_V);
      } else {
        ListChunks(row, rows, part, pass_.method == kArgLongRows && task == tasks.begin);
      }
      if (pass_.method == kArgWriteLists) {
        SYNC_PIPES(V_MTE3);
        CopyOut(sweep_.workspace + listOffset, As<uint8_t>(list_), listRun);
      } else {
        LoadBestChunks(row, rows, part);
        tiles_.Search(sweep_.input.BeginConsume(), rows);
        sweep_.input.EndConsume();
        WriteWinners(sweep_, tiles_, rows, row * pass_.parts + task % pass_.parts);
      }
    }
  }

 private:
  using Key = typename Keys<T>::Key;
  static constexpr uint32_t kBytes = sizeof(T);
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  __aicore__ static uint32_t ListPitch(const Part& part) { return RoundUp(part.steps, kBlockLanes<Key>); }

  // Wraps each chunk onto one repeat, and lists the best key of each. The last chunk of a row may be short; the worst
  // key fills it up, which is safe because the chunk also holds a real key, and that is no worse.
  __aicore__ void ListChunks(uint64_t firstRow, uint32_t rows, const Part& part, bool buildsTables) {
    const EitherPicker<Key> picker(sweep_.goal.max);
    const uint32_t chunk = pass_.rows;
    const Rows<Key> table{sweep_.buffers.Get<Key>(kArgChunkRepeats), ListPitch(part) * kLanes};
    const uint32_t entries = (rows - 1) * ListPitch(part) + part.steps;
    FillBits(table.data, picker.Worst(), entries * kLanes);
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t step = 0; step < part.steps; step += pass_.tileChunks) {
        const uint64_t position = (part.firstStep + step) * chunk;
        const auto count = static_cast<uint32_t>(
            ScalarMin(pass_.length - position, ScalarMin(part.steps - step, pass_.tileChunks) * chunk));
        sweep_.Load(((firstRow + row) * pass_.length + position) * kBytes, Contiguous(count * kBytes));
        if (buildsTables && row == 0 && step == 0) tiles_.Finder().BuildTables(pass_.rows);
        WrapChunks(table.Row(row)[step * kLanes], tiles_.KeysOf(sweep_.input.BeginConsume(), count), count);
        sweep_.input.EndConsume();
      }
    }
    BestOfShortRows(list_, {table.data, kLanes}, entries, kLanes, picker.max, sweep_.buffers.Get<Key>(kArgSpare));
  }

  // Wraps the chunks of `count` keys onto a repeat of `best` each. Sync: finished on return.
  __aicore__ void WrapChunks(LocalTensor<Key> best, LocalTensor<Key> keys, uint32_t count) const {
    const EitherPicker<Key> picker(sweep_.goal.max);
    const AscendC::BinaryRepeatParams down(1, 1, 1, 0, kRepeatBlocks, 0);
    for (; count > pass_.rows; count -= pass_.rows, keys = keys[pass_.rows], best = best[kLanes]) {
      picker.Repeats(best, keys, best, kLanes, pass_.rows / kLanes, down);
    }
    Accumulate(picker, {best, 0}, {keys, 0}, {1, count, kLanes});
  }

  __aicore__ void LoadBestChunks(uint64_t firstRow, uint32_t rows, const Part& part) {
    const Positions starts = sweep_.buffers.Get<int32_t>(kArgChunkStarts);
    tiles_.Finder().Find(starts, {list_, ListPitch(part)}, rows, part.steps);
    StepsToStarts(starts, rows, pass_.rows, pass_.length - pass_.rows - part.origin);
    const Bytes slot = sweep_.input.BeginProduce();
    SYNC_PIPES(V_S);
    for (uint32_t row = 0; row < rows; ++row) {
      const uint64_t position = (firstRow + row) * pass_.length + part.origin + starts.GetValue(row);
      CopyIn(slot[row * pass_.slabPitch * kBytes], sweep_.source + position * kBytes, Contiguous(pass_.rows * kBytes));
    }
    sweep_.input.EndProduce();
    SYNC_PIPES(S_V);
  }

  const PassContext& sweep_;
  const ArgPass& pass_;
  ExactTiles<T> tiles_;
  LocalTensor<Key> list_;
};

}  // namespace ascend_reduce::kernel::arg
