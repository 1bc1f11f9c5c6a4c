// Executes outbound copies, copies within the unified buffer, and SetValue. LocalMemory executes inbound copies.
#pragma once

#include "executor/local_memory.h"

namespace ascend_sim {

void CopyRows(const Instruction& instruction, LocalMemory& memory);
void WriteElement(const Instruction& instruction, LocalMemory& memory);

}  // namespace ascend_sim
