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

}  // namespace arg
}  // namespace ascend_reduce
