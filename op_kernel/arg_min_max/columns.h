// The method for any axis and any type. A task is some slabs, some columns and one part of the axis. Its tiles race,
// and if a tile has several rows, the survivors are folded.
#pragma once

#include "../common/cores.h"
#include "race.h"
#include "sweep.h"
#include "tile_fold.h"

namespace ascend_reduce::kernel::arg {

struct ColumnTask {
  uint64_t slab;
  uint64_t column;
  uint32_t slabs;
  uint32_t columns;
  Part part;
  uint64_t firstOutput;
};

__aicore__ inline uint64_t ColumnTaskCount(const ArgPass& pass) {
  return CeilDiv(pass.outer, pass.slabs) * pass.parts * CeilDiv(pass.inner, pass.columns);
}

__aicore__ inline ColumnTask ColumnTaskAt(const ArgPass& pass, uint64_t task) {
  const uint64_t across = CeilDiv(pass.inner, pass.columns);
  const uint64_t column = task % across * pass.columns;
  const uint64_t part = task / across % pass.parts;
  const uint64_t slab = task / across / pass.parts * pass.slabs;
  return {slab,
          column,
          static_cast<uint32_t>(Smaller(pass.outer - slab, pass.slabs)),
          static_cast<uint32_t>(Smaller(pass.inner - column, pass.columns)),
          PartOf(pass, part),
          (slab * pass.parts + part) * pass.inner + column};
}

// Loads the steps of this core's tasks in order. It is kept one tile ahead, because the scalar pipe can run only a few
// instructions ahead of the vector pipe.
class ColumnLoader {
 public:
  __aicore__ ColumnLoader(const Sweep& sweep, const Range& tasks, uint32_t elementBytes)
      : sweep_(sweep), pass_(sweep.pass), tasks_(tasks), bytes_(elementBytes) {}

  // Several slabs always have all their columns, with no gap between rows.
  __aicore__ void LoadNext() {
    if (step_ == task_.part.steps) {
      if (tasks_.begin == tasks_.end) return;
      task_ = ColumnTaskAt(pass_, tasks_.begin++);
      step_ = 0;
    }
    const uint64_t row = task_.slab * pass_.length + StepStart(pass_, task_.part.firstStep + step_++);
    const uint64_t rowBytes = pass_.inner * bytes_;
    const Runs runs = pass_.slabs > 1 ? Runs{task_.slabs, pass_.rows * pass_.columns * bytes_, pass_.length * rowBytes,
                                             pass_.slabPitch * bytes_}
                                      : Runs{pass_.rows, task_.columns * bytes_, rowBytes, pass_.rowPitch * bytes_};
    sweep_.Load(row * rowBytes + task_.column * bytes_, runs);
  }

 private:
  const Sweep& sweep_;
  const ArgPass& pass_;
  Range tasks_;
  uint32_t bytes_;
  ColumnTask task_{};
  uint32_t step_ = 0;
};

template <class T>
class ColumnSearch {
 public:
  __aicore__ explicit ColumnSearch(const Sweep& sweep)
      : sweep_(sweep),
        pass_(sweep.pass),
        buffers_(sweep.buffers),
        race_(pass_.tileLanes, sweep.goal, buffers_),
        fold_(pass_, sweep.goal, Keys<T>::kHasNan, buffers_) {}

  __aicore__ void Run() {
    const uint64_t count = ColumnTaskCount(pass_);
    // A pass for one core is run by whichever core needs it.
    const Range tasks = pass_.cores == 1 ? Range{0, count} : CoreShare(count, pass_.cores);
    ColumnLoader loader(sweep_, tasks, sizeof(T));
    loader.LoadNext();
    fold_.BuildTables();
    for (uint64_t index = tasks.begin; index < tasks.end; ++index) {
      const ColumnTask task = ColumnTaskAt(pass_, index);
      const uint32_t lanes = (task.slabs - 1) * pass_.slabPitch + (pass_.rows - 1) * pass_.rowPitch + task.columns;
      if (pass_.rows == 1) {
        sweep_.results.Reclaim();  // the race's own buffers are the results
        RunRace(loader, task.part.steps, lanes);
        Write(race_.Best().values, race_.Steps(), {task.firstOutput, task.slabs, task.columns, pass_.slabPitch});
      } else if (task.part.steps > 1) {
        RunRace(loader, task.part.steps, lanes);
        FoldAndWrite(race_.Best(), task);
      } else {
        FoldAndWrite(Take(loader, lanes), task);
        sweep_.input.EndUse();
      }
    }
  }

 private:
  using Key = typename Keys<T>::Key;
  using Value = typename Keys<T>::Value;

  __aicore__ Tile<T> Take(ColumnLoader& loader, uint32_t lanes) {
    loader.LoadNext();
    return Encode<T>(sweep_.input.BeginUse(), lanes, pass_.tileLanes, sweep_.goal, buffers_);
  }

  __aicore__ void RunRace(ColumnLoader& loader, uint32_t steps, uint32_t lanes) {
    for (uint32_t step = 0; step < steps; ++step) {
      const Tile<T> tile = Take(loader, lanes);
      if (step == 0) {
        race_.Start(tile, lanes);
      } else {
        race_.Meet(tile, static_cast<int32_t>(step << pass_.stepShift), lanes);
      }
      sweep_.input.EndUse();
    }
  }

  __aicore__ void FoldAndWrite(const Tile<T>& tile, const ColumnTask& task) {
    const uint32_t count = task.slabs * task.columns;
    const Positions positions = buffers_.Get<int32_t>(kArgPositions);
    const Planes<Value> winners{buffers_.Get<Value>(kArgWinners), pass_.foldedLanes};
    const Positions offsets = fold_.Run(tile.keys, race_.Steps(), task.part.steps > 1);
    sweep_.results.Reclaim();
    fold_.Locate(positions, task.part, count);
    if constexpr (sizeof(Value) < sizeof(Key)) ShiftDown(offsets, offsets, 1, count);
    for (uint32_t plane = 0; plane < Keys<T>::kPlanes; ++plane) {
      GatherLanes(winners[plane], tile.values[plane], offsets, count);
    }
    AscendC::PipeBarrier<PIPE_V>();
    Write(winners, positions, {task.firstOutput, 1, count, count});
  }

  __aicore__ void Write(const Planes<Value>& winners, const Positions& positions, const Batch& batch) {
    sweep_.results.Write(Decode<T>(winners, batch.Lanes(), buffers_), positions, batch, buffers_);
  }

  const Sweep& sweep_;
  const ArgPass& pass_;
  const Buffers& buffers_;
  Race<T> race_;
  TileFold<Key, Keys<T>::kPlanes> fold_;
};

}  // namespace ascend_reduce::kernel::arg
