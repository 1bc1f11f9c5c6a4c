// Plans ReduceMax and ReduceMin.
#pragma once

#include "../../../op_kernel/reduce/tiling.h"
#include "../plan.h"
#include "../problem.h"

namespace ascend_reduce {

// The output is not empty, but a reduced axis may be.
Plan<ReduceTiling> PlanReduce(const ReduceProblem& problem, const Chip& chip, const ForcedStrategy& forced);

Description Describe(const Plan<ReduceTiling>& plan);

}  // namespace ascend_reduce
