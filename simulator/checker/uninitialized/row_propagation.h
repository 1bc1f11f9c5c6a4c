// The flows that a kernel may run over whole tiles with garbage in every block. They work on the map in place, a repeat
// at a time, so that they cost about as much as the instruction itself.
#pragma once

#include "checker/uninitialized/shadow_memory.h"

namespace ascend_sim {
class CoreState;
}

namespace ascend_sim::checker {

constexpr bool PropagatesByRows(Flow flow) {
  return flow == Flow::kLanewise || flow == Flow::kCompare || flow == Flow::kSelect || flow == Flow::kTranspose ||
         flow == Flow::kTransposeRows;
}

// Gives `writes`, which cover all that the instruction writes, their new garbage. No source has any before `firstRow`.
void PropagateByRows(ShadowMemory& shadow, CoreState& core, const Instruction& instruction, Slice<Region> writes,
                     uint32_t firstRow, ShadowMemory::Origin origin);
// The part of that for the two transposing flows.
void PropagateThroughTranspose(ShadowMemory& shadow, const Instruction& instruction, Slice<Region> writes,
                               uint32_t firstRow, ShadowMemory::Origin origin);

}  // namespace ascend_sim::checker
