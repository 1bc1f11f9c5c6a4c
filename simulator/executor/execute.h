// Carries out an instruction.
#pragma once

#include "executor/local_memory.h"
#include "arch/instruction.h"

namespace ascend_sim {

// For both, `instruction` must write something.
Executor ExecutorFor(const Instruction& instruction);

[[gnu::always_inline]] inline void Execute(const Instruction& instruction, LocalMemory& memory) {
  (instruction.executor != nullptr ? instruction.executor : ExecutorFor(instruction))(instruction, memory);
}

}  // namespace ascend_sim
