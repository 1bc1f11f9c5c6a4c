// What every method of ArgMinMax has for one pass on one core.
#pragma once

#include "../common/cores.h"
#include "../common/double_buffer.h"
#include "../common/tile/index_math.h"
#include "output.h"
#include "undecided_rows.h"

namespace ascend_reduce::kernel::arg {

struct SearchMode {
  Order keys;       // This says which key wins.
  Order positions;  // Among equal keys, the greatest position wins if this is a maximum, and otherwise the least.

  __aicore__ bool SelectsLast() const { return positions.max; }
};

// This core's share of the tasks. A pass for one core is run whole by whichever core needs it.
__aicore__ inline Range OwnTasks(const ArgPass& pass) {
  return pass.cores == 1 ? Range{0, pass.Tasks()} : CoreShare(pass.Tasks(), pass.cores);
}

// The same for the last axis, counted in rows, or in parts of rows.
__aicore__ inline Range OwnRows(const ArgPass& pass) {
  const Range tasks = OwnTasks(pass);
  return {tasks.begin * pass.taskOuter, ScalarMin(tasks.end * pass.taskOuter, pass.outer * pass.parts)};
}

struct PassContext {
  TPipe& pipe;
  const ArgPass& pass;
  SearchMode mode;
  GM_ADDR source;
  InputBuffer& input;
  Output& output;
  UndecidedRows& undecided;
  Scratch scratch;
};

// Turns the numbers of steps into the positions at which they start. No step starts after `lastStart`.
__aicore__ inline void StepsToStarts(const Ints& steps, uint32_t count, uint32_t stepLength, uint64_t lastStart) {
  MultiplyBy(steps, steps, stepLength, count);
  LimitTo(steps, steps, ScalarMin(lastStart, kArgPositionLimit), count);
}

// The logarithm of an element's size, to turn positions into byte offsets.
template <class T>
constexpr uint32_t kSizeShift = sizeof(T) == 8 ? 3 : sizeof(T) / 2;

}  // namespace ascend_reduce::kernel::arg
