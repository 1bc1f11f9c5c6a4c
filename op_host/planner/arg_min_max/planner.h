// Plans ArgMinMax. It lays out the tiles of each method that can serve the problem, and takes the cheapest.
#pragma once

#include "../../../op_kernel/arg_min_max/tiling.h"
#include "../plan.h"
#include "../problem.h"

namespace ascend_reduce {

// The problem is valid, and its output is not empty.
Plan<ArgTiling> PlanArg(const ArgProblem& problem, const Chip& chip, const ForcedStrategy& forced = {});

Description Describe(const Plan<ArgTiling>& plan);

}  // namespace ascend_reduce
