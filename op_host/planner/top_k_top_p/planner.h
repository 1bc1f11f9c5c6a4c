// Plans TopKTopP.
#pragma once

#include "../../../op_kernel/top_k_top_p/tiling.h"
#include "../plan.h"
#include "graph/types.h"

namespace ascend_reduce {

struct TopKTopPProblem {
  ge::DataType type;
  uint64_t rows;
  uint64_t length;
  PerRowInput k;
  PerRowInput p;
};

// The problem is valid, and its output is not empty.
Plan<TopKTopPTiling> PlanTopKTopP(const TopKTopPProblem& problem, const Chip& chip, const ForcedStrategy& forced);

Description Describe(const Plan<TopKTopPTiling>& plan);

}  // namespace ascend_reduce
