// Roughly how long a pass of ArgMinMax takes.
#pragma once

#include "../../../op_kernel/arg_min_max/scratch.h"
#include "../cost_model.h"

namespace ascend_reduce {
namespace arg {

// The vector repeats that turn 64 elements into exact keys.
double ConversionRepeats(ElementInfo info);

// The cycles until the last core has finished, with the merge of the pass's parts. The cores of a pass that `merges`
// have already started.
double SearchCycles(const ArgPass& pass, ElementInfo info, bool merges);

// What a pass with approximate keys counts as, if it takes `cycles` on data that they decide. That is more if other
// data would take much longer, so the planner then prefers more cores and a try that can give up early.
double WeighFallback(double cycles, const ArgPass& pass, ElementInfo info);

}  // namespace arg
}  // namespace ascend_reduce
