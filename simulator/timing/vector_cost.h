// Computes how long one vector instruction occupies its pipe.
#pragma once

#include "arch/instruction.h"
#include "timing/constants.h"

namespace ascend_sim::timing {

// In cycles.
struct VectorCost {
  double busy;  // for how long it holds the pipe
  double bank;  // the part of `busy` that is due to bank conflicts
  double latency;
};

VectorCost CostOf(const Instruction& instruction, const Model& model, bool useBankCache);

}  // namespace ascend_sim::timing
