// The shape of one selection within the unified buffer, and the rules about it that the planner shares.
//
// An *offset* is four times an element's position in a tile. It is the byte offset of the element's key.
#pragma once

#include "../../common/keys/scratch.h"

namespace ascend_reduce {

constexpr uint32_t kOffsetShift = 2;
constexpr uint32_t kGroupShift = 3;
constexpr uint32_t kGroupLanes = 1U << kGroupShift;  // The keys of one block form a *group*.
constexpr uint32_t kMaxLevels = 2;                   // Groups may form groups again.
// With more groups than this, the members of a row are too many for a repeat stride. Among more winners than this, two
// approximate keys are also too likely to be equal.
constexpr uint32_t kMaxGroupsKept = 248;

// The lanes from the winners of one row to those of the next.
HOST_DEVICE uint32_t WinnerPitch(uint32_t k) { return RoundUp(k, kBlockWords); }

// The records that a sort keeps of each row to find its best `k`. The members of so many groups fill whole sorts.
HOST_DEVICE uint32_t RecordsKept(uint32_t k) { return RoundUp(k, kSortLanes / kGroupLanes); }

// Whether a row of `pitch` records, in sorted lists that start `listPitch` apart, is finished by MergeTailFirst.
HOST_DEVICE bool MergesTailFirst(uint32_t pitch, uint32_t listPitch) {
  const uint32_t lists = CeilDiv(pitch, listPitch);
  return lists > kMergeWays && lists < 2 * kMergeWays && kMergeWays * listPitch <= kMaxMergeList;
}

// The best `k` of each of `rows` rows of `length` elements, found through `levels` levels of groups.
struct SelectShape {
  uint32_t rows;
  uint32_t length;
  uint32_t k;
  uint32_t levels;

  // The lanes from one row to the next. At every level, a row fills whole sorts and has at least k keys.
  HOST_DEVICE uint32_t Pitch() const {
    return RoundUp(ScalarMax(length, k << (kGroupShift * levels)), kSortLanes << (kGroupShift * levels));
  }
  HOST_DEVICE uint32_t Lanes() const { return rows * Pitch(); }
  HOST_DEVICE uint32_t TopLevelOf(uint32_t lanes) const { return lanes >> (kGroupShift * levels); }

  // Whether TileTopK first tries to order the best k + 1 by their approximate keys alone.
  HOST_DEVICE bool TriesApproximateKeys(ElementInfo info) const {
    return DigitCount(info) > 1 && k < kMaxGroupsKept && 2 * k <= TopLevelOf(length);
  }
};

}  // namespace ascend_reduce
