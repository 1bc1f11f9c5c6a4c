// The search of the last axis in tiles of whole rows, or of their heads. A task is one tile.
#pragma once

#include "row_tiles.h"

namespace ascend_reduce::kernel::arg {

// The rows of the task that starts with `row`.
__aicore__ inline uint32_t TaskRows(const ArgPass& pass, uint64_t row) {
  return ScalarMin(pass.outer - row, pass.taskOuter);
}

__aicore__ inline void LoadRows(const PassContext& context, uint64_t row, uint32_t elementBytes) {
  const ArgPass& pass = context.pass;
  const uint64_t rowBytes = pass.length * elementBytes;
  context.input.Load(context.source + row * rowBytes,
                     {TaskRows(pass, row), pass.stepLength * elementBytes, rowBytes, pass.outerPitch * elementBytes});
}

template <class T, class Tiles>
__aicore__ inline void SearchWholeRows(const PassContext& context) {
  const ArgPass& pass = context.pass;
  const Range own = OwnRows(pass);
  Scratch scratch = context.scratch;
  const Ints positions = scratch.Take<int32_t>(pass.taskOuter);
  Tiles tiles(context);
  LoadRows(context, own.begin, sizeof(T));
  tiles.BuildTables();
  for (uint64_t row = own.begin; row < own.end; row += pass.taskOuter) {
    if (row + pass.taskOuter < own.end) LoadRows(context, row + pass.taskOuter, sizeof(T));
    tiles.Search(positions, context.input.BeginConsume(), TaskRows(pass, row), scratch);
    context.input.EndConsume();
    context.output.Write(positions, row, TaskRows(pass, row), scratch);
    if (!context.undecided.EndTask(TaskRows(pass, row))) return;
  }
}

}  // namespace ascend_reduce::kernel::arg
