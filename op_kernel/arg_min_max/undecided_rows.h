// The rows for which a first try has written a result that may be wrong. The exact search then takes them again.
#pragma once

#include "../common/cores.h"
#include "../common/tile/reduce_horizontal.h"

namespace ascend_reduce::kernel::arg {

// Keeps the shortest range that has all such rows of a core. If the axis is split, each part counts as a row.
class UndecidedRows {
 public:
  __aicore__ explicit UndecidedRows(Range own) : own_(own), taskStart_(own.begin) {}

  __aicore__ Range Get() const { return undecided_; }

  // Adds those of the current task's `rows` rows whose flag is positive, and returns whether there are any.
  // Sync: the scalar pipe waits for the flags.
  template <class Float>
  __aicore__ bool Add(const LocalTensor<Float>& flags, uint32_t rows, Scratch scratch) {
    if (ReduceToScalar(MaxOrder(), flags, rows, scratch) <= 0) return false;
    const auto bits = As<BitsOf<Float>>(flags);
    uint32_t begin = 0;
    while (bits.GetValue(begin) <= 0) ++begin;
    while (bits.GetValue(rows - 1) <= 0) --rows;
    SYNC_PIPES(S_V);
    undecided_ = {ScalarMin(taskStart_ + begin, undecided_.IsEmpty() ? own_.end : undecided_.begin),
                  ScalarMax(taskStart_ + rows, undecided_.end)};
    return true;
  }

  // Ends a task of `rows` rows, and returns whether the try should go on. One hard row slows only itself. But if the
  // range has most of the rows so far, the rest are probably hard too, and are added to it untried.
  __aicore__ bool EndTask(uint32_t rows) {
    taskStart_ += rows;
    const uint64_t count = undecided_.end - undecided_.begin;
    if (count <= 1 || 2 * count <= taskStart_ - own_.begin) return true;
    if (taskStart_ < own_.end) undecided_.end = own_.end;
    return false;
  }

 private:
  Range own_;
  uint64_t taskStart_;
  Range undecided_{0, 0};
};

}  // namespace ascend_reduce::kernel::arg
