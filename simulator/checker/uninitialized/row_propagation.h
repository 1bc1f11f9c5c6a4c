// Propagates garbage through element-wise instructions and transposes. A kernel may run these on whole tiles that have
// garbage in every block, such as padded rows. So they update the shadow memory in place, one repeat at a time, and
// cost about as much as the instruction itself.
#pragma once

#include "checker/uninitialized/operand_values.h"
#include "checker/uninitialized/shadow_memory.h"

namespace ascend_sim::checker {

constexpr bool PropagatesByRows(Flow flow) {
  return flow == Flow::kLanewise || flow == Flow::kCompare || flow == Flow::kSelect || flow == Flow::kTranspose ||
         flow == Flow::kTransposeRows;
}

// Updates the shadow memory for `writes`, which cover everything that the instruction writes. No source has garbage
// before row `firstRow`. Neighbouring rows usually have the same pattern of garbage. With `reuse`, they share one
// computation.
void PropagateByRows(ShadowMemory& shadow, OperandValues& values, const Instruction& instruction, Slice<Region> writes,
                     uint32_t firstRow, ShadowMemory::Origin origin, bool reuse);
// Does the work of PropagateByRows for Transpose and TransDataTo5HD.
void PropagateThroughTranspose(ShadowMemory& shadow, const Instruction& instruction, Slice<Region> writes,
                               uint32_t firstRow, ShadowMemory::Origin origin, bool reuse);

}  // namespace ascend_sim::checker
