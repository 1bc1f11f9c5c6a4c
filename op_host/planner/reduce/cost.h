// Roughly how long a pass of a reduction takes.
#pragma once

#include "../../../op_kernel/reduce/scratch.h"
#include "../cost_model.h"

namespace ascend_reduce {
namespace reduce {

// The vector cycles for 256 bytes of input, before the tiles are chosen.
double VectorCyclesPerRepeat(ElementInfo info, const ReducePass& pass);

// The cycles until the last core has finished, with the merge of the pass's parts.
double PassCycles(ElementInfo info, const ReducePass& pass);

}  // namespace reduce
}  // namespace ascend_reduce
