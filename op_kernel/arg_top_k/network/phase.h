// The layout of the selection network's lists in one phase, which the planner shares. network.h explains the network.
#pragma once

#include "../../common/shared/tiling_field.h"

namespace ascend_reduce {

// A phase joins the lists of every row in pairs. Its memory is `ranks` vectors. A vector has one key of each joined
// list of each row, and the rows lie side by side.
struct NetworkPhase {
  uint32_t ranks;  // This is the length of a joined list.
  uint32_t lists;  // This counts the joined lists of one row.
  uint32_t rows;   // This is whole blocks of lanes.
  uint32_t kept;   // This is k, rounded up to a power of two. A longer list loses its worse half.

  HOST_DEVICE static NetworkPhase First(uint32_t rows, uint32_t length, uint32_t k) {
    uint32_t kept = 1;
    while (kept < k) kept *= 2;
    return {2, CeilDiv(length, 2U), rows, kept};
  }
  HOST_DEVICE NetworkPhase Next() const { return {2 * SortedRanks(), CeilDiv(lists, 2U), rows, kept}; }
  HOST_DEVICE bool IsLast() const { return lists == 1; }

  HOST_DEVICE uint32_t SortedRanks() const { return ScalarMin(ranks, kept); }
  HOST_DEVICE uint32_t Width() const { return lists * rows; }

  // Many narrow vectors share a repeat, with one block from each of eight. That takes an instruction for each block.
  HOST_DEVICE bool GoesByBlock() const {
    constexpr uint32_t kFewestRanksForABlock =
        10;  // With fewer, issuing those instructions takes longer than it saves.
    const uint32_t blocks = Width() / kBlockWords;
    return blocks < 2 * kRepeatBlocks && kFewestRanksForABlock * blocks < SortedRanks();
  }

  // The lanes from one vector to the next. Neighbours are compared, and an odd pitch puts them in different banks.
  HOST_DEVICE uint32_t Pitch() const { return RoundUpToOdd(Width(), GoesByBlock() ? kBlockWords : kRepeatWords); }

  // Whether each of `pairs` pairs of vectors gets instructions of its own, for `width` of its lanes.
  HOST_DEVICE bool GoesByPair(uint32_t pairs, uint32_t width) const {
    return 2 * Pitch() > kMaxStrideBlocks * kBlockWords || width > pairs * kRepeatWords;
  }
};

}  // namespace ascend_reduce
