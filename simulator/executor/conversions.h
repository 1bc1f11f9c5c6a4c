// Two fast paths for conversions. A conversion is a cheap element-wise instruction with one source, such as Cast, Adds
// or ShiftRight. Both apply to any kernel.
//
// 1. Deferred conversions. A large conversion of a deferred copy is deferred too. Each instruction that reads the
// result converts a few rows at a time, so the result never leaves the host's fastest cache.
//
// 2. Reducing before a Cast. If a deferred Cast is monotonic, then max(Cast(x)) equals Cast(max(x)), and the same holds
// for min. So Max, Min and their reductions work on the unconverted elements, and only the results are converted:
//
//   DataCopy(raw, input, 8192)        deferred
//   Cast(wide, raw, 8192)             deferred
//   WholeReduceMax(best, wide, ...)   reads 8192 elements from `input`, and converts 128 results
#pragma once

#include "arch/instruction.h"

namespace ascend_sim {

// Returns null for an instruction to which neither fast path can apply.
Executor ExecutorForConversions(const Instruction& instruction);

}  // namespace ascend_sim
