// The search for any axis and any type. The tiles of a task go through a running argmax. If a tile has several
// positions of the axis, the lanes that are left are then reduced.
#pragma once

#include "column_arg_reduce.h"
#include "running_arg_max.h"
#include "tasks.h"

namespace ascend_reduce::kernel::arg {

// Keys that may be NaN use a single comparison until a task's results show that this is not safe. That task is then
// done again. The very first row is looked at beforehand, because where NaN or zero is common, it is likely there too.
template <class T>
class ColumnSearch {
 public:
  __aicore__ explicit ColumnSearch(const PassContext& context)
      : context_(context),
        pass_(context.pass),
        loader_(context, sizeof(T)),
        running_(context.pipe, pass_.columns.running, context.mode),
        reduce_(context),
        singleCompare_(KeysMayBeNan(kInfo<T>) ? pass_.columns.triesSingleCompare : kIsFloat<Key>) {}

  __aicore__ void Run() {
    const Range tasks = OwnTasks(pass_);
    loader_.Start(tasks);
    reduce_.BuildTables(context_.scratch);
    for (uint64_t index = tasks.begin; index < tasks.end;) {
      const ColumnTask task = ColumnTaskAt(pass_, index);
      const bool first = index == tasks.begin;
      if (pass_.stepLength == 1 ? SearchWideColumns(task, first) : SearchAndReduce(task, first, context_.scratch)) {
        ++index;
      } else {
        loader_.Start({index, tasks.end});
      }
    }
  }

 private:
  using Key = KeyOf<T>;
  using Value = ValueOf<T>;

  __aicore__ uint32_t LanesOf(const ColumnTask& task) const {
    return (task.outer - 1) * pass_.outerPitch + (pass_.stepLength - 1) * pass_.columns.positionPitch + task.columns;
  }

  // These two return false, and write nothing, if the task has to be done again.
  __aicore__ bool SearchWideColumns(const ColumnTask& task, bool first) {
    const KeyTile<T>& best = RunSteps(task, first);
    if (!SingleCompareWasValid(best.keys.low, LanesOf(task), context_.scratch)) return false;
    FromValues<T>(context_.output.Begin(), best.values, LanesOf(task), context_.scratch);
    context_.output.Write(running_.Steps(), task.firstOutput, task.columns, context_.scratch, task.outer,
                          pass_.outerPitch);
    return true;
  }

  __aicore__ bool SearchAndReduce(const ColumnTask& task, bool first, Scratch scratch) {
    const uint32_t count = task.outer * task.columns;
    const bool hasSteps = pass_.partSteps > 1;
    const KeyTile<T> tile = hasSteps ? RunSteps(task, first) : KeysOf(loader_.Next(), task, scratch);
    const auto winners = reduce_.Run(tile.keys, running_.Steps(), hasSteps, scratch);
    if (hasSteps && !SingleCompareWasValid(winners.keys.low, count, scratch)) return false;
    const Ints positions = scratch.Take<int32_t>(count);
    const Ints offsets = winners.packedIndices;
    reduce_.Unpack(positions, offsets, task.part, count, scratch);
    if constexpr (sizeof(Value) < sizeof(Key)) ShiftDown(offsets, offsets, 1, count);
    const Planes<Value> values = scratch.TakePlanes<Value>(kInfo<T>.Planes(), count);
    for (uint32_t plane = 0; plane < kInfo<T>.Planes(); ++plane)
      GatherLanes(values[plane], tile.values[plane], offsets, count);
    PipeBarrier<PIPE_V>();
    if (!hasSteps) context_.input.EndConsume();
    FromValues<T>(context_.output.Begin(), values, count, scratch);
    context_.output.Write(positions, task.firstOutput, count, scratch);
    return true;
  }

  __aicore__ KeyTile<T> KeysOf(const Bytes& elements, const ColumnTask& task, Scratch& scratch) const {
    return ToKeyTile<T>(context_.mode.keys, elements, LanesOf(task), pass_.tileLanes, scratch);
  }

  __aicore__ const KeyTile<T>& RunSteps(const ColumnTask& task, bool first) {
    for (uint32_t step = 0; step < task.part.steps;) {
      const Bytes slot = loader_.Next();
      for (uint32_t inSlot = 0; inSlot < pass_.columns.stepsPerLoad && step < task.part.steps; ++inSlot, ++step) {
        Scratch scratch = context_.scratch;
        const KeyTile<T> tile = KeysOf(slot[inSlot * pass_.tileLanes * sizeof(T)], task, scratch);
        if (step > 0) {
          running_.Update(tile, step << pass_.columns.stepShift, LanesOf(task), singleCompare_, scratch);
          continue;
        }
        running_.Start(tile, LanesOf(task));
        if (first) SingleCompareWasValid(tile.keys.low, ScalarMin(task.columns, kRepeatLanes<Key>), scratch);
      }
      context_.input.EndConsume();
    }
    return running_.Best();
  }

  // Whether a search that ended with these best keys was right. If not, the single comparison is not used again.
  __aicore__ bool SingleCompareWasValid(const LocalTensor<Key>& keys, uint32_t count, Scratch scratch) {
    if constexpr (KeysMayBeNan(kInfo<T>)) {
      if (singleCompare_) return singleCompare_ = AllNonzeroNumbers(keys, count, scratch);
    }
    return true;
  }

  const PassContext& context_;
  const ArgPass& pass_;
  ColumnLoader loader_;
  RunningArgMax<T> running_;
  ColumnArgReduce<T> reduce_;
  bool singleCompare_;
};

}  // namespace ascend_reduce::kernel::arg
