// The tasks of a search by columns, and the loading of their tiles.
#pragma once

#include "../pass_context.h"

namespace ascend_reduce::kernel::arg {

// Some outer positions, one part of the axis, and some inner positions, which are called columns.
struct ColumnTask {
  uint64_t firstOuter;
  uint64_t firstColumn;
  uint32_t outer;
  uint32_t columns;
  Part part;
  uint64_t firstOutput;
};

__aicore__ inline ColumnTask ColumnTaskAt(const ArgPass& pass, uint64_t task) {
  const uint64_t innerPieces = CeilDiv(pass.inner, pass.taskInner);
  const uint64_t column = task % innerPieces * pass.taskInner;
  const uint64_t part = task / innerPieces % pass.parts;
  const uint64_t outer = task / innerPieces / pass.parts * pass.taskOuter;
  return {outer,
          column,
          static_cast<uint32_t>(ScalarMin(pass.outer - outer, pass.taskOuter)),
          static_cast<uint32_t>(ScalarMin(pass.inner - column, pass.taskInner)),
          PartOf(pass, part),
          (outer * pass.parts + part) * pass.inner + column};
}

// Loads the steps of some tasks in order. It stays one load ahead, because the scalar pipe can run only a few
// instructions ahead of the vector pipe.
class ColumnLoader {
 public:
  __aicore__ ColumnLoader(const PassContext& context, uint32_t elementBytes)
      : context_(context), pass_(context.pass), bytes_(elementBytes) {}

  // Drops whatever is on its way, and goes on with the first step of `tasks`.
  __aicore__ void Start(const Range& tasks) {
    context_.input.Discard();
    tasks_ = tasks;
    steps_ = {0, 0};
    LoadNext();
  }

  // Sync: the caller ends the slot's consumption.
  __aicore__ Bytes Next() {
    LoadNext();
    return context_.input.BeginConsume();
  }

 private:
  // A task of several outer positions has all their columns, with no gaps. Only steps of one position share a load.
  __aicore__ void LoadNext() {
    if (steps_.IsEmpty()) {
      if (tasks_.IsEmpty()) return;
      task_ = ColumnTaskAt(pass_, tasks_.begin++);
      steps_ = {0, task_.part.steps};
    }
    const uint32_t steps = ScalarMin(steps_.end - steps_.begin, pass_.columns.stepsPerLoad);
    const uint64_t position = task_.firstOuter * pass_.length + StepStart(pass_, task_.part.firstStep + steps_.begin);
    const uint64_t positionBytes = pass_.inner * bytes_;
    const uint32_t pitch = pass_.stepLength > 1 ? pass_.columns.positionPitch : pass_.tileLanes;
    Bursts bursts{steps * pass_.stepLength, task_.columns * bytes_, positionBytes, pitch * bytes_};
    if (pass_.taskOuter > 1) {
      bursts = {task_.outer, pass_.stepLength * pass_.taskInner * bytes_, pass_.length * positionBytes,
                pass_.outerPitch * bytes_};
    }
    context_.input.Load(context_.source + position * positionBytes + task_.firstColumn * bytes_, bursts);
    steps_.begin += steps;
  }

  const PassContext& context_;
  const ArgPass& pass_;
  uint32_t bytes_;
  Range tasks_{};
  ColumnTask task_{};
  Range steps_{};
};

}  // namespace ascend_reduce::kernel::arg
