// Considers the layouts of one pass of ArgMinMax, and keeps the cheapest.
#pragma once

#include "cost.h"

namespace ascend_reduce {
namespace arg {

enum class Role : uint8_t {
  kMain,
  kMerge,     // It searches the winners of the main pass's parts.
  kFallback,  // It searches the rows that a first try has left undecided on one core.
};

struct PassProblem {
  ElementInfo info;
  uint32_t indexBytes;
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  bool selectLast;
  Role role;
};

std::string NameOf(const ArgPass& pass);

// The pass that follows one of kListChunks.
ArgPass ChunkSearchAfter(ArgPass pass, const PassProblem& problem);

class PassChooser {
 public:
  PassChooser(const PassProblem& problem, const Chip& chip, const ForcedStrategy& forced)
      : problem_(problem), info_(problem.info), keyBytes_(KeyLaneOf(info_).bytes), chip_(chip), forced_(forced) {}

  // Only a forced strategy can leave it without a candidate.
  BestCandidate<ArgPass> Choose();

  // A first try for long rows of bools, on `cores` cores. This is in rows.cpp.
  ArgPass RowHeads(uint64_t cores) const;

 private:
  bool Merges() const { return problem_.role == Role::kMerge; }
  uint32_t RepeatLanes() const { return kRepeatBytes / keyBytes_; }
  uint32_t BlockLanes() const { return kBlockBytes / keyBytes_; }
  // A pitch of this many lanes is whole blocks of elements, of keys and of positions.
  uint32_t PitchUnit() const { return ScalarMax(kBlockBytes / info_.bytes, kBlockWords); }
  // No tile can have more elements than this, because there are two slots.
  uint64_t MostLanes() const { return UsableUbBytes(chip_) / (2 * info_.bytes); }

  void ConsiderAll();

  // The cores to aim at, if the vector pipe needs `cycles` for each repeat of input.
  uint64_t CoresFor(double cycles) const;

  // How many items to take at a time, at most `limit`, so that all cores have the same number of tasks.
  static uint64_t BalancedTileSize(uint64_t items, uint64_t limit, uint64_t cores) {
    return CeilDiv(items, RoundUp(CeilDiv(items, ScalarMax(limit, 1U)), cores));
  }

  ArgPass NewPass(ArgMethod method, uint64_t outer, uint64_t stepLength, uint64_t inner) const;

  // Cuts the axis into about `parts`, or into more if a part may have only `mostSteps`. Then it sizes the buffers.
  ArgPass Complete(ArgPass pass, uint64_t cores, uint64_t parts = 1, uint64_t mostSteps = kArgPositionLimit) const;
  bool Fits(const ArgPass& pass) const;
  void Consider(const ArgPass& pass);

  // `layOut` gives a complete pass for a size from 1 to `limit`, or an empty pass if the method cannot use that size.
  template <class LayOut>
  uint64_t LargestSize(uint64_t limit, const LayOut& layOut) const {
    return Largest(limit, [&](uint64_t size) { return Fits(layOut(size)); });
  }
  template <class LayOut>
  void ConsiderLargest(uint64_t limit, const LayOut& layOut) {
    const uint64_t size = LargestSize(limit, layOut);
    if (size > 0) Consider(layOut(size));
  }

  // These are in rows.cpp.
  void ConsiderLastAxis();
  ArgPass NewRowsPass(ArgMethod method, uint64_t rows, uint64_t length, bool approximate = false) const;
  void ConsiderRows(bool approximate);
  void ConsiderWindowRows(bool approximate);
  void ConsiderBlockRows();
  void ConsiderTransposedRows();
  void ConsiderLongRows();
  void ConsiderLongRows(uint64_t cores, uint64_t parts);

  // These are in columns.cpp.
  void ConsiderColumns();
  uint64_t TileWidth(uint64_t limit, uint64_t pieces, uint64_t cores, uint32_t unitBytes) const;
  ArgPass CompleteColumns(ArgPass pass, uint64_t cores, uint64_t parts) const;
  uint64_t MostReducedRepeats() const;
  void ConsiderWideColumns(uint64_t cores);
  void ConsiderStackedColumns(uint64_t cores, uint64_t pieces, uint64_t parts, uint32_t unitBytes = cost::kSectorBytes);
  void ConsiderNarrowColumns(uint64_t cores, uint64_t parts);
  void ConsiderGatheredColumns(uint64_t cores, uint64_t stepLength);

  PassProblem problem_;
  ElementInfo info_;
  uint32_t keyBytes_;  // This is for one plane of the exact keys.
  Chip chip_;
  ForcedStrategy forced_;
  double coreShare_ = 1;  // CoresFor multiplies its result by this.
  BestCandidate<ArgPass> best_;
};

}  // namespace arg
}  // namespace ascend_reduce
