// Collects the layouts that are offered for one pass of ArgMinMax, and keeps the cheapest.
#pragma once

#include <limits>

#include "model.h"

namespace ascend_reduce {

struct ArgShape {
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  bool selectLast;
};

enum class ArgRole : uint8_t {
  kScan,
  kMerge,  // of the winners of a scan's parts
  kExact,  // for the rows that rounded keys leave undone on one core
};

inline uint32_t ToWord(uint64_t value) { return static_cast<uint32_t>(value); }

// Tiles are sized from the bytes that a lane roughly needs; SizeBuffers has the last word.
class PassChooser {
 public:
  PassChooser(const ArgShape& shape, const ArgType& type, const Chip& chip, uint32_t ubBytes, ArgRole role)
      : shape_(shape),
        type_(type),
        maxCores_(chip.cores),
        usableBytes_(UsableUbBytes(chip)),
        ubBytes_(ubBytes),
        role_(role) {}

  ArgPass Choose();

 private:
  static constexpr double kNever = std::numeric_limits<double>::max();

  bool Merges() const { return role_ == ArgRole::kMerge; }
  // The cores to aim at, if the vector unit needs `cycles` for each repeat of input.
  uint64_t Cores(double cycles) const;
  // The input slots and the keys of one lane.
  uint32_t TileBytes() const;
  ArgPass NewPass(ArgMethod method, uint64_t slabs, uint64_t rows, uint64_t columns) const;
  // Cuts the axis into about `parts`, or more if a part may hold only `maxSteps`.
  void Offer(ArgPass& pass, uint64_t cores, uint64_t parts, uint64_t maxSteps);

  // How many items to take at a time, at most `limit`, so that all cores have the same number of turns.
  static uint64_t Portion(uint64_t items, uint64_t limit, uint64_t cores) {
    return CeilDiv(items, RoundUp(CeilDiv(items, std::max<uint64_t>(limit, 1)), cores));
  }

  // In arg_last_axis.cpp.
  void OfferLastAxis();
  void OfferRows();
  void OfferRoundedRows();
  void OfferWindows(bool rounded);
  void OfferBlocks();
  void OfferStrips();
  void OfferLongRows(uint64_t cores, uint64_t parts);
  ArgPass NewRowsPass(ArgMethod method, uint64_t slabs, uint64_t length, bool rounded = false) const;
  uint32_t RoundedTileBytes() const;
  uint32_t DirectLanes() const;
  uint64_t RowsThatFit(const ArgPass& pass) const;

  // In arg_columns.cpp.
  void OfferColumns();
  void OfferRace(uint64_t cores);
  void OfferWrap(uint64_t cores, uint64_t pieces, uint64_t parts, uint32_t unitBytes = tuning::kSectorBytes);
  void OfferNarrow(uint64_t cores, uint64_t parts);
  void OfferSlabs(uint64_t cores, uint64_t rows);
  void OfferTiles(ArgPass& pass, uint64_t cores, uint64_t parts);
  uint64_t Width(uint64_t limit, uint64_t pieces, uint64_t cores, uint32_t unitBytes) const;
  uint32_t RaceBytes() const;
  uint64_t LanesAt(uint32_t laneBytes) const;

  ArgShape shape_;
  const ArgType& type_;
  uint32_t maxCores_;
  uint32_t usableBytes_;
  uint32_t ubBytes_;  // what tiles are sized for
  ArgRole role_;
  ArgPass best_{};
  double bestCycles_ = kNever;
};

}  // namespace ascend_reduce
