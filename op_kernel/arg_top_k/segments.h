// Long rows are cut into *segments*. The best k of each segment form a sorted list, and the lists are then merged.
#pragma once

#include "../common/shared/output_buffers.h"

namespace ascend_reduce {

// In global memory the lists of a row are adjacent, and only the last may be short.
struct Segments {
  uint64_t rowLength;
  uint64_t segmentLength;
  uint64_t k;

  HOST_DEVICE uint64_t Count() const { return CeilDiv(rowLength, segmentLength); }
  HOST_DEVICE uint64_t LengthOf(uint64_t segment) const {
    return ScalarMin(segmentLength, rowLength - segment * segmentLength);
  }
  HOST_DEVICE uint64_t ListLength(uint64_t segment) const { return ScalarMin(k, LengthOf(segment)); }
  HOST_DEVICE uint64_t ListedPerRow() const { return (Count() - 1) * ListLength(0) + ListLength(Count() - 1); }
  HOST_DEVICE uint64_t ListStart(uint64_t row, uint64_t segment) const {
    return row * ListedPerRow() + segment * ListLength(0);
  }
  HOST_DEVICE uint32_t ListIndexBytes() const { return rowLength > kMaxInt32Length ? 8 : 4; }

  // The segments whose lists come from merging these lists four at a time.
  HOST_DEVICE Segments Merged() const { return {rowLength, segmentLength * kMergeWays, k}; }
};

}  // namespace ascend_reduce
