// Plans ArgMinMax: lays out each way of tiling that fits the problem, and takes the one that costs least.
//
// Any axis and type, on [outer, length, inner]:
//   wide-columns      one row of many columns at a time, compared lane by lane
//   stacked-columns   several rows at a time, which are folded at the end
//   narrow-columns    the same for rows so narrow that they are read as they lie, many side by side
//   small-slabs       several outer positions at a time, which a Gather brings side by side
// The last axis, for up to 32 bits:
//   block-rows        rows of a few whole blocks, eight to a repeat
//   tiny-rows         other short rows, transposed so that each has a lane
//   short-rows        whole rows in a tile, searched directly
//   grouped-rows      the same, narrowed first to the best 256 bytes
//   window-rows       the same, with those windows of several tiles searched together
//   long-rows         one plain reduction finds the best chunk, which is read again
//   shared-long-rows  the same with several cores on each row
// The last axis, for 64 bits:
//   sifted-rows       narrow-columns, on only those tiles that float keys do not rule out
// With "rounded-", wide integers and doubles go by float keys, and by an exact method where those leave doubt.
// With "split-", parts of the axis are searched apart, and a second pass searches their winners.
#pragma once

#include "../../../op_kernel/arg_min_max/tiling.h"
#include "../plan.h"
#include "../problem.h"

namespace ascend_reduce {

// The problem is valid and its output is not empty.
Plan<ArgTiling> PlanArg(const ArgProblem& problem, const Chip& chip);

Description Describe(const Plan<ArgTiling>& plan);

}  // namespace ascend_reduce
