// The search of the last axis for rows that are too long for a tile. One pass of plain Max or Min lists the best key of
// each chunk. The winner of that list names the chunk that holds the row's winner, and only that chunk is read again.
#pragma once

#include "whole_rows.h"

namespace ascend_reduce::kernel::arg {

// A task is some rows, or one part of one row. If several cores list the chunks of a row, each has only one task, and
// `globalLists` in the workspace brings their lists together. That is done only with exact keys.
template <class T, class Tiles>
class LongRowSearch {
 public:
  __aicore__ LongRowSearch(const PassContext& context, GM_ADDR globalLists)
      : context_(context),
        pass_(context.pass),
        globalLists_(globalLists),
        tiles_(context),
        lists_(Allocate<Key>(context.pipe, pass_.rows.lists)) {}

  __aicore__ void Run() {
    const Range tasks = OwnTasks(pass_);
    for (uint64_t task = tasks.begin; task < tasks.end; ++task) {
      const uint64_t row = task / pass_.parts * pass_.taskOuter;
      const Part part = PartOf(pass_, task % pass_.parts);
      const uint64_t listOffset = (row * pass_.Steps() + part.firstStep) * sizeof(Key);
      if (pass_.method == ArgMethod::kSearchChunks) {
        CopyIn(As<uint8_t>(lists_), globalLists_ + listOffset, Contiguous(part.steps * sizeof(Key)));
        tiles_.BuildTables();
        SYNC_PIPES(MTE2_V);
      } else {
        ListChunks(row, part, pass_.method == ArgMethod::kLongRows && task == tasks.begin, context_.scratch);
      }
      if (pass_.method == ArgMethod::kListChunks) {
        SYNC_PIPES(V_MTE3);
        CopyOut(globalLists_ + listOffset, As<uint8_t>(lists_), Contiguous(part.steps * sizeof(Key)));
      } else {
        SearchBestChunks(row, part, row * pass_.parts + task % pass_.parts, context_.scratch);
        if (!context_.undecided.EndTask(TaskRows(pass_, row))) return;
      }
    }
  }

 private:
  using Key = typename Tiles::Key;
  static constexpr uint32_t kStride = SparseKeyStride(kInfo<T>);
  static constexpr uint32_t kBytes = sizeof(T);
  static constexpr uint32_t kLanes = kRepeatLanes<Key>;

  __aicore__ static uint32_t ListPitch(const Part& part) { return RoundUp(part.steps, kBlockLanes<Key>); }

  // Reduces each chunk to one repeat, and then each such repeat to one key. The last chunk of a row may be short. The
  // identity fills it up, which is safe because the chunk also has a real key that is no worse.
  __aicore__ void ListChunks(uint64_t firstRow, const Part& part, bool buildsTables, Scratch scratch) {
    const Order order = context_.mode.keys;
    const uint32_t rows = TaskRows(pass_, firstRow);
    const uint32_t perLoad = pass_.rows.chunksPerLoad;
    const uint32_t entries = (rows - 1) * ListPitch(part) + part.steps;
    const Rows<Key> repeats{scratch.Take<Key>(entries * kLanes), kLanes};
    FillBits(repeats.data, order.Identity<Key>(), entries * kLanes);
    for (uint32_t row = 0; row < rows; ++row) {
      for (uint32_t step = 0; step < part.steps; step += perLoad) {
        const uint64_t position = (part.firstStep + step) * pass_.stepLength;
        const uint32_t count =
            ScalarMin(pass_.length - position, ScalarMin(part.steps - step, perLoad) * pass_.stepLength);
        context_.input.Load(context_.source + ((firstRow + row) * pass_.length + position) * kBytes,
                            Contiguous(count * kBytes));
        if (buildsTables && row == 0 && step == 0) tiles_.BuildTables();
        const uint32_t entry = row * ListPitch(part) + step;
        if (step > 0 && HasUnbeatable(repeats.Row(entry - perLoad), perLoad, scratch)) {
          context_.input.Discard();
          break;
        }
        AccumulateChunks(repeats.Row(entry), context_.input.BeginConsume(), count, scratch);
        context_.input.EndConsume();
      }
    }
    if constexpr (kStride == 1) {
      ReduceRows(order, lists_, repeats, entries, kLanes, scratch);
    } else {
      order.WholeReduce(lists_, repeats, entries, LaneRange(0, kLanes, SparseKeyLanes(kInfo<T>)));
      PipeBarrier<PIPE_V>();
    }
    if constexpr (kInfo<T>.IsBool()) ClampBools(lists_, lists_, entries);
  }

  // Whether the repeats of some chunks have a bool that ends the search: true for a maximum, or false for a minimum.
  // Sync: the scalar pipe waits for the answer, so the next load should be on its way.
  __aicore__ bool HasUnbeatable(const LocalTensor<Key>& repeats, uint32_t chunks, Scratch scratch) const {
    if constexpr (kInfo<T>.IsBool()) {
      const SearchMode mode = context_.mode;
      if (!mode.SelectsLast())
        return (ReduceToScalar(mode.keys, repeats, chunks * kLanes, scratch) != 0) == mode.keys.max;
    }
    return false;
  }

  // Accumulates each chunk of `count` elements into its own repeat of `best`.
  __aicore__ void AccumulateChunks(LocalTensor<Key> best, const Bytes& elements, uint32_t count,
                                   Scratch scratch) const {
    const Order order = context_.mode.keys;
    const uint32_t chunk = pass_.stepLength * kStride;
    LocalTensor<Key> keys = tiles_.KeysOf(elements, count, scratch);
    for (count *= kStride; count > chunk; count -= chunk, keys = keys[chunk], best = best[kLanes]) {
      CombineByRepeat<Key>(order, {best, 0}, {keys, kLanes}, {best, 0}, chunk / kLanes, kLanes);
    }
    AccumulateSlices<Key>(order, {best, 0}, {keys, 0}, {1, count, kLanes});
  }

  __aicore__ void SearchBestChunks(uint64_t firstRow, const Part& part, uint64_t firstOutput, Scratch scratch) {
    const uint32_t rows = TaskRows(pass_, firstRow);
    const Ints starts = scratch.Take<int32_t>(rows);
    const Ints positions = scratch.Take<int32_t>(RoundUpToOdd(rows, kStrips));
    if constexpr (Tiles::kApproximate) {
      tiles_.FindAndCheck(starts, {lists_, ListPitch(part)}, rows, part.steps, scratch);
    } else {
      tiles_.ArgMax().Find(starts, As<Key>(positions), {lists_, ListPitch(part)}, rows, part.steps, scratch);
    }
    StepsToStarts(starts, rows, pass_.stepLength, pass_.length - pass_.stepLength - part.origin);
    const Bytes slot = context_.input.BeginProduce();
    SYNC_PIPES(V_S);
    for (uint32_t row = 0; row < rows; ++row) {
      const uint64_t position = (firstRow + row) * pass_.length + part.origin + starts.GetValue(row);
      CopyIn(slot[row * pass_.outerPitch * kBytes], context_.source + position * kBytes,
             Contiguous(pass_.stepLength * kBytes));
    }
    context_.input.EndProduce();
    SYNC_PIPES(S_V);
    tiles_.Search(positions, context_.input.BeginConsume(), rows, scratch);
    context_.input.EndConsume();
    AddLanes(positions, positions, starts, rows);
    context_.output.Write(positions, firstOutput, rows, scratch);
  }

  const PassContext& context_;
  const ArgPass& pass_;
  GM_ADDR globalLists_;
  Tiles tiles_;
  LocalTensor<Key> lists_;
};

}  // namespace ascend_reduce::kernel::arg
