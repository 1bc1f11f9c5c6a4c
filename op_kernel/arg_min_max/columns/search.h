// The method for any axis and any type. The tiles of a task race, and if a tile has several rows, the survivors are
// folded.
#pragma once

#include "../row_best.h"
#include "../sieve.h"
#include "column_arg_reduce.h"
#include "running_arg_max.h"

namespace ascend_reduce::kernel::arg {

// Keys that may be NaN race quickly until a task shows that this is not safe. That task is then done again. The first
// row is looked at beforehand, since where NaN or zero is common, it is likely there too.
template <class T>
class ColumnSearch {
 public:
  __aicore__ explicit ColumnSearch(const PassContext& sweep)
      : sweep_(sweep),
        pass_(sweep.pass),
        buffers_(sweep.buffers),
        loader_(sweep, sizeof(T)),
        race_(pass_.tileLanes, sweep.goal, buffers_),
        fold_(pass_, sweep.goal, Keys<T>::kHasNan, buffers_),
        quick_(Keys<T>::kHasNan ? pass_.quickRace != 0 : LaneTraits<Key>::kIsFloat) {}

  __aicore__ void Run() {
    const Range tasks = OwnTasks(pass_, ColumnTaskCount(pass_));
    loader_.Start(tasks);
    fold_.BuildTables();
    Sieve<T> sieve(sweep_, loader_);
    for (uint64_t index = tasks.begin; index < tasks.end;) {
      const ColumnTask task = ColumnTaskAt(pass_, index);
      Range steps{0, task.part.steps};
      if constexpr (Keys<T>::kPlanes == 2) steps = sieve.Sift(task, {index + 1, tasks.end});
      if (steps.begin == steps.end || Search(task, steps, index == tasks.begin)) {
        ++index;
      } else {
        loader_.Start({index, tasks.end});
      }
    }
  }

 private:
  using Key = typename Keys<T>::Key;
  using Value = typename Keys<T>::Value;

  // Gives false, with nothing written, if the task has to be done again.
  __aicore__ bool Search(const ColumnTask& task, const Range& steps, bool first) {
    const uint32_t lanes = (task.slabs - 1) * pass_.slabPitch + (pass_.rows - 1) * pass_.rowPitch + task.columns;
    const bool races = pass_.rows == 1 || task.part.steps > 1;
    if (pass_.rows == 1) sweep_.results.Reclaim();  // the race's own buffers are the results
    const Tile<T> tile = races ? RunRace(task, steps, lanes, first) : TileOf(loader_.Next(), lanes);
    if (pass_.rows == 1) {
      const Batch batch{task.firstOutput, task.slabs, task.columns, pass_.slabPitch};
      if (!Trust(tile.keys.low, batch.Lanes())) return false;
      Write(tile.values, race_.Steps(), batch);
      return true;
    }
    const Positions offsets = fold_.Run(tile.keys, race_.Steps(), races);
    sweep_.results.Reclaim();
    if (races && !Trust(fold_.BestKeys(), task.slabs * task.columns)) return false;
    WriteFolded(tile.values, offsets, task);
    if (!races) sweep_.input.EndConsume();
    return true;
  }

  __aicore__ Tile<T> TileOf(const Bytes& elements, uint32_t lanes) const {
    return Encode<T>(elements, lanes, pass_.tileLanes, sweep_.goal, buffers_);
  }

  __aicore__ const Tile<T>& RunRace(const ColumnTask& task, const Range& steps, uint32_t lanes, bool first) {
    for (uint64_t step = steps.begin; step < steps.end;) {
      const Bytes slot = loader_.Next();
      for (uint32_t held = 0; held < pass_.tileChunks && step < steps.end; ++held, ++step) {
        const Tile<T> tile = TileOf(slot[held * pass_.tileLanes * sizeof(T)], lanes);
        const auto mark = static_cast<int32_t>(step << pass_.stepShift);
        if (step == steps.begin) {
          race_.Start(tile, mark, lanes);
          if (first) Trust(tile.keys.low, ScalarMin(task.columns, kRepeatLanes<Key>));
        } else {
          race_.Meet(tile, mark, lanes, quick_);
        }
      }
      sweep_.input.EndConsume();
    }
    return race_.Best();
  }

  // Whether a race that ended with these keys was right. Sync: call Results::Reclaim first.
  __aicore__ bool Trust(const LocalTensor<Key>& keys, uint32_t count) {
    if constexpr (Keys<T>::kHasNan) {
      if (quick_) return quick_ = AllNonzeroNumbers(keys, count, buffers_.Get<Key>(kArgIndices));
    }
    return true;
  }

  __aicore__ void WriteFolded(const Planes<Value>& values, const Positions& offsets, const ColumnTask& task) {
    const uint32_t count = task.slabs * task.columns;
    const Positions positions = buffers_.Get<int32_t>(kArgPositions);
    const Planes<Value> winners{buffers_.Get<Value>(kArgWinners), pass_.foldedLanes};
    fold_.Locate(positions, task.part, count);
    if constexpr (sizeof(Value) < sizeof(Key)) ShiftDown(offsets, offsets, 1, count);
    for (uint32_t plane = 0; plane < Keys<T>::kPlanes; ++plane) {
      GatherLanes(winners[plane], values[plane], offsets, count);
    }
    AscendC::PipeBarrier<PIPE_V>();
    Write(winners, positions, {task.firstOutput, 1, count, count});
  }

  __aicore__ void Write(const Planes<Value>& winners, const Positions& positions, const Batch& batch) {
    sweep_.results.Write(Decode<T>(winners, batch.Lanes(), buffers_), positions, batch, buffers_);
  }

  const PassContext& sweep_;
  const ArgPass& pass_;
  const Buffers& buffers_;
  ColumnLoader loader_;
  RunningArgMax<T> race_;
  ColumnArgReduce<Key, Keys<T>::kPlanes> fold_;
  bool quick_;
};

}  // namespace ascend_reduce::kernel::arg
