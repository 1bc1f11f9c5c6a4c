// The tasks of a search by columns, and the loading of their tiles. A task is some slabs, some columns and one part of
// the axis.
#pragma once

#include "../pass_context.h"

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
          static_cast<uint32_t>(ScalarMin(pass.outer - slab, pass.slabs)),
          static_cast<uint32_t>(ScalarMin(pass.inner - column, pass.columns)),
          PartOf(pass, part),
          (slab * pass.parts + part) * pass.inner + column};
}

// Loads the steps of some tasks in order. It is kept one tile ahead, because the scalar pipe can run only a few
// instructions ahead of the vector pipe.
class ColumnLoader {
 public:
  __aicore__ ColumnLoader(const PassContext& sweep, uint32_t elementBytes)
      : sweep_(sweep), pass_(sweep.pass), bytes_(elementBytes) {}

  // Goes on with `steps` of `task`, and then with all of the `later` tasks. Drops the tile that is on its way, if any.
  __aicore__ void Start(const ColumnTask& task, const Range& steps, const Range& later) {
    if (ahead_) sweep_.Drop();
    task_ = task;
    steps_ = steps;
    tasks_ = later;
    LoadNext();
  }

  __aicore__ void Start(const Range& tasks) { Start({}, {0, 0}, tasks); }

  // Sync: the caller ends the tile's use.
  __aicore__ Bytes Next() {
    LoadNext();
    return sweep_.input.BeginConsume();
  }

 private:
  // Several slabs always have all their columns, with no gap between rows. Only steps of one row share a slot.
  __aicore__ void LoadNext() {
    ahead_ = steps_.begin < steps_.end || tasks_.begin < tasks_.end;
    if (!ahead_) return;
    if (steps_.begin == steps_.end) {
      task_ = ColumnTaskAt(pass_, tasks_.begin++);
      steps_ = {0, task_.part.steps};
    }
    const auto steps = static_cast<uint32_t>(ScalarMin(steps_.end - steps_.begin, pass_.tileChunks));
    const uint64_t row = task_.slab * pass_.length + StepStart(pass_, task_.part.firstStep + steps_.begin);
    const uint64_t rowBytes = pass_.inner * bytes_;
    const uint32_t pitch = (pass_.rows > 1 ? pass_.rowPitch : pass_.tileLanes) * bytes_;
    const Runs runs = pass_.slabs > 1 ? Runs{task_.slabs, pass_.rows * pass_.columns * bytes_, pass_.length * rowBytes,
                                             pass_.slabPitch * bytes_}
                                      : Runs{steps * pass_.rows, task_.columns * bytes_, rowBytes, pitch};
    sweep_.Load(row * rowBytes + task_.column * bytes_, runs);
    steps_.begin += steps;
  }

  const PassContext& sweep_;
  const ArgPass& pass_;
  uint32_t bytes_;
  Range tasks_{};
  ColumnTask task_{};
  Range steps_{};
  bool ahead_ = false;
};

}  // namespace ascend_reduce::kernel::arg
