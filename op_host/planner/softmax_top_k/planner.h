// Plans SoftmaxTopK.
#pragma once

#include "../../../op_kernel/softmax_top_k/tiling.h"
#include "../plan.h"
#include "../problem.h"

namespace ascend_reduce {

struct SoftmaxTopKProblem {
  TopKProblem selection;  // It takes the greatest elements along the last axis.
  bool renormalize;
};

// The problem is valid, and its output is not empty.
Plan<SoftmaxTopKTiling> PlanSoftmaxTopK(const SoftmaxTopKProblem& problem, const Chip& chip,
                                        const ForcedStrategy& forced);

Description Describe(const Plan<SoftmaxTopKTiling>& plan);

}  // namespace ascend_reduce
