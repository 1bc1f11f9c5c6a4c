// What the tasks of SampleSelectPass have counted, and so where their candidates go in the dense rows.
#pragma once

#include "../pass_context.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

// A task's part of a dense row: the elements that pass, and then as many ties as the row still lacks to have k.
struct Placement {
  uint32_t start;
  uint32_t passing;
  uint32_t ties;

  __aicore__ uint32_t End() const { return start + passing + ties; }
};

class CandidateCounts {
 public:
  __aicore__ CandidateCounts(const PassContext& context, uint64_t rows, GM_ADDR counts, BufferSize size)
      : rows_(rows),
        rowTasks_(context.segments.Count()),
        k_(static_cast<uint32_t>(context.segments.k)),
        counts_(Allocate<uint64_t>(context.pipe, size)) {
    CopyIn(As<uint8_t>(counts_), counts, Contiguous(static_cast<uint32_t>(rows * rowTasks_ * sizeof(CandidateCount))));
    SYNC_PIPES(MTE2_S);
  }

  // The most candidates in any row. It is 0 if a row has fewer than k, or more than `capacity`.
  __aicore__ uint32_t LongestRow(uint32_t capacity) const {
    uint32_t longest = k_;
    for (uint64_t first = 0; first < rows_ * rowTasks_; first += rowTasks_) {
      const CandidateCount row = Sum(first, first + rowTasks_);
      if (row.passing > capacity || row.passing + row.ties < k_) return 0;
      longest = ScalarMax(longest, row.passing);
    }
    return longest;
  }

  __aicore__ Placement PlacementOf(uint64_t task) const {
    const uint64_t first = RoundDown(task, rowTasks_);
    const CandidateCount before = Sum(first, task);
    const CandidateCount own = Sum(task, task + 1);
    const uint32_t passing = before.passing + own.passing + Sum(task + 1, first + rowTasks_).passing;
    const uint32_t lacking = k_ - ScalarMin(passing, k_);
    const uint32_t earlierTies = ScalarMin(before.ties, lacking);
    return {before.passing + earlierTies, own.passing, ScalarMin(own.ties, lacking - earlierTies)};
  }

 private:
  __aicore__ CandidateCount Sum(uint64_t begin, uint64_t end) const {
    uint64_t both = 0;
    for (uint64_t task = begin; task < end; ++task) both += counts_.GetValue(static_cast<uint32_t>(task));
    return {static_cast<uint32_t>(both), static_cast<uint32_t>(both >> 32U)};
  }

  uint64_t rows_;
  uint64_t rowTasks_;
  uint32_t k_;
  LocalTensor<uint64_t> counts_;
};

}  // namespace ascend_reduce::kernel::top_k
