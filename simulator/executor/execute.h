// Executes an instruction: it computes the values that the instruction writes.
#pragma once

#include "arch/instruction.h"
#include "executor/local_memory.h"

namespace ascend_sim {

// Both functions need an instruction that writes something.
Executor ExecutorFor(const Instruction& instruction);

[[gnu::always_inline]] inline void Execute(const Instruction& instruction, LocalMemory& memory) {
  (instruction.executor != nullptr ? instruction.executor : ExecutorFor(instruction))(instruction, memory);
}

}  // namespace ascend_sim
