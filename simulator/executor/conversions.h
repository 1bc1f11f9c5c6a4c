// Kernels turn a tile into lanes that the chip can compare, and then keep only a few of them. So the conversion is put
// off, the winners are found among the input's own elements, and only they are converted.
#pragma once

#include "arch/instruction.h"

namespace ascend_sim {

// Null for an instruction that has no part in this.
Executor ExecutorForConversions(const Instruction& instruction);

}  // namespace ascend_sim
