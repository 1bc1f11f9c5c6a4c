// Plans ArgTopK.
#pragma once

#include "../../../op_kernel/arg_top_k/tiling.h"
#include "../plan.h"
#include "../problem.h"

namespace ascend_reduce {

// The problem is valid, and its output is not empty.
Plan<ArgTopKTiling> PlanTopK(const TopKProblem& problem, const Chip& chip, const ForcedStrategy& forced);

// The same without the kernel of ArgMinMax, for an operator that starts with a selection.
Plan<TopKTiling> PlanTopKSelection(const TopKProblem& problem, const Chip& chip, const ForcedStrategy& forced);

Description Describe(const Plan<ArgTopKTiling>& plan);
Description Describe(const Plan<TopKTiling>& plan);

}  // namespace ascend_reduce
