// Carries out an instruction.
#pragma once

#include "executor/local_memory.h"
#include "machine/instruction.h"

namespace ascend_sim {

// `instruction` must write something.
void Execute(const Instruction& instruction, LocalMemory& memory);

}  // namespace ascend_sim
