// Plans ArgMinMax: lays out each way of tiling that fits the problem, and takes the one that costs least.
#pragma once

#include "../../op_kernel/arg_min_max_tiling.h"
#include "plan.h"
#include "problem.h"

namespace ascend_reduce {

// The problem is valid and its output is not empty.
Plan<ArgTiling> PlanArg(const ArgProblem& problem, const Chip& chip);

Description Describe(const Plan<ArgTiling>& plan);

}  // namespace ascend_reduce
