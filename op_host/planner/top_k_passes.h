// Sizes each of the top-k kernel's passes for the buffer, and says roughly how long it would take.
#pragma once

#include <limits>

#include "top_k_ranking.h"

namespace ascend_reduce {
namespace top_k {

// The part of a problem that one round works on.
struct Task {
  KeyLayout keys;
  uint64_t indexBytes;  // the widest that any pass writes
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint64_t k;
  Chip chip;
};

constexpr double kImpossible = std::numeric_limits<double>::infinity();

template <class Pass>
struct Costed {
  Pass pass{};
  double cycles = kImpossible;  // stays so if the pass does not fit

  void Consider(const Pass& other, double otherCycles) {
    if (otherCycles >= cycles) return;
    pass = other;
    cycles = otherCycles;
  }
};

// The first pass, over segments of at most `segment` elements; its cycles include starting its cores.
// Only rows can be cut into segments, or scanned.
Costed<TopKSelectPass> PlanTiles(const Task& task, uint64_t segment);
Costed<TopKSelectPass> PlanScan(const Task& task, uint64_t segment);

// The longest segment, a multiple of 64, that a tile can sort.
uint64_t LongestSegment(const Task& task);

// The elements in all runs of one line.
uint64_t RunElements(const Task& task, uint64_t segment);
uint64_t RunIndexBytes(const Task& task);

// Joins the runs that such segments leave, on `cores` cores. Its cycles include every meeting of the cores.
Costed<TopKMergePass> PlanMerge(const Task& task, uint64_t segment, uint32_t cores);

// Transposes [outer, length, width] elements of `bytes`. If `dense`, nothing lies between the rows.
Costed<TopKTurnPass> PlanTurn(const Chip& chip, uint64_t bytes, uint64_t outer, uint64_t length, uint64_t width,
                              bool dense);

}  // namespace top_k
}  // namespace ascend_reduce
