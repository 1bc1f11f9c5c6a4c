// Plans ArgTopK.
#pragma once

#include "../../../op_kernel/arg_top_k/tiling.h"
#include "../arg_min_max/planner.h"

namespace ascend_reduce {

// For a k of 1, the kernel of ArgMinMax may do the work.
struct TopKPlan {
  bool searches;
  Plan<ArgTiling> search;
  Plan<TopKTiling> selection;
};

// The strategy is "search" or "split-search" for that kernel. Otherwise it is named after the passes, joined by "+":
//   turn      columns too long for a tile become rows in the workspace
//   knockout  very short lines lie side by side, and lose their best k times over
//   sort      lines, or segments of them, are sorted whole
//   groups    only the best keys of groups are sorted, and then the members of the best groups
//   scan      long rows are sifted against the k-th best so far
//   sieve     for a large k, only elements that pass a sampled threshold are sorted; if that fails, other passes run
//   select    the best of all segments' runs are chosen at once
//   merge     the runs are merged four at a time
// The problem is valid and its output is not empty.
TopKPlan PlanTopK(const TopKProblem& problem, const Chip& chip);

Description Describe(const Plan<TopKTiling>& plan);

}  // namespace ascend_reduce
