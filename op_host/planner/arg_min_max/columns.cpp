// Layouts for the method that takes any axis and any type.
#include "chooser.h"

namespace ascend_reduce {

uint32_t PassChooser::RaceBytes() const {
  return type_.keyBytes * (type_.floatKeys ? 1 : 2) + (type_.valuesApart ? type_.valueBytes : 0) + 4;
}

uint64_t PassChooser::LanesAt(uint32_t laneBytes) const {
  const uint64_t unit = type_.RepeatLanes();
  return std::max(unit, RoundDown(ubBytes_ / (laneBytes + 1), unit));
}

void PassChooser::OfferColumns() {
  const uint64_t cores = Cores(10.0 * type_.keyBytes / type_.bytes);
  const uint64_t across = std::max<uint64_t>(cores / shape_.outer, 1);
  OfferRace(cores);
  if (shape_.length == 1) return;
  OfferWrap(cores, across, 1);
  // Columns narrower than a sector waste traffic, but may be the only way to use enough cores.
  if (shape_.inner * type_.bytes < across * tuning::kSectorBytes && across > 1)
    OfferWrap(cores, across, 1, type_.PitchLanes() * type_.bytes);
  if (shape_.outer > 1 && shape_.outer < 2 * cores) OfferWrap(cores, 2 * cores / shape_.outer, 1);
  OfferNarrow(cores, 1);
  if (across > 1 && !Merges()) {
    const uint64_t pieces = std::min(CeilDiv(shape_.inner * type_.bytes, tuning::kSplitRowBytes), across);
    OfferWrap(cores, pieces, across / pieces);
    OfferNarrow(cores, across);
  }
  const uint64_t moreCores = Cores(20.0 * 4 / type_.bytes);
  OfferSlabs(moreCores, shape_.length);
  for (const uint32_t burstBytes : tuning::kSlabBurstBytes) {
    const uint64_t rows = CeilDiv(burstBytes, shape_.inner * type_.bytes);
    if (rows < shape_.length && shape_.outer > 1) OfferSlabs(cores, EvenPiece(shape_.length, rows));
  }
}

// The width that cuts a row into at least `pieces`, none above `limit`, and shares them evenly among the cores.
uint64_t PassChooser::Width(uint64_t limit, uint64_t pieces, uint64_t cores, uint32_t unitBytes) const {
  if (Merges()) limit = std::min<uint64_t>(limit, tuning::kMergeOutputs);
  const uint64_t unit = Merges() ? type_.PitchLanes() : std::min<uint64_t>(unitBytes / type_.bytes, limit);
  const uint64_t fewest = CeilDiv(shape_.inner, RoundDown(limit, unit));
  if (fewest > pieces) pieces = RoundUp(shape_.outer * fewest, cores) / shape_.outer;
  const uint64_t even = RoundUp(CeilDiv(shape_.inner, pieces), unit);
  const uint64_t lines = RoundUp(even, kLineBytes / type_.bytes);
  return std::min(shape_.inner, lines <= limit && 4 * lines <= 5 * even ? lines : even);
}

void PassChooser::OfferTiles(ArgPass& pass, uint64_t cores, uint64_t parts) {
  const uint64_t tileBytes = uint64_t{pass.slabs} * pass.slabPitch * type_.keyBytes / type_.planes;
  while (pass.rows > 1 && (uint64_t{1} << pass.stepShift) < tileBytes) ++pass.stepShift;
  // A quick race must repay the look at its results, which cannot step over the garbage between slabs.
  const bool gapless = pass.rows > 1 || pass.slabs == 1 || pass.slabPitch == pass.columns;
  if (gapless && StepsOf(pass) >= parts * tuning::kQuickRaceSteps) pass.quickRace = 1;
  Offer(pass, cores, parts, kArgMarkLimit >> pass.stepShift);
}

// One row at a time, of one slab or of many: no fold at all. Short rows of one slab are copied several at a time.
void PassChooser::OfferRace(uint64_t cores) {
  const uint32_t laneBytes = TileBytes() + RaceBytes() + 8 + (type_.encoded ? type_.bytes : 0);
  const uint64_t lanes = LanesAt(laneBytes);
  const uint64_t columns = Width(lanes, std::max<uint64_t>(cores / shape_.outer, 1), cores, tuning::kSectorBytes);
  const uint64_t pitch = RoundUp(columns, type_.PitchLanes());
  const bool together = columns == shape_.inner && !Merges() && shape_.length <= kArgMarkLimit;
  ArgPass pass = NewPass(kArgColumns, together ? Portion(shape_.outer, lanes / pitch, cores) : 1, 1, columns);
  pass.slabPitch = ToWord(pitch);
  if (pass.slabs == 1) {
    const uint64_t padded = RoundUp(pitch, type_.RepeatLanes());
    const uint64_t room = 1 + (lanes - padded) * laneBytes / (2 * padded * type_.bytes);
    const uint64_t wanted = CeilDiv(tuning::kRaceCopyBytes, padded * type_.bytes);
    pass.tileChunks = ToWord(
        EvenPiece(shape_.length, std::min(std::min(room, wanted), CeilDiv(shape_.length, tuning::kFewestRaceCopies))));
  }
  OfferTiles(pass, cores, 1);
}

// Several rows of one slab, each starting on a block.
void PassChooser::OfferWrap(uint64_t cores, uint64_t pieces, uint64_t parts, uint32_t unitBytes) {
  const uint64_t lanes = LanesAt(TileBytes() + RaceBytes() + 14);
  const uint64_t columns = Width(lanes / 4, pieces, cores, unitBytes);
  const uint64_t pitch = RoundUp(columns, type_.PitchLanes());
  const uint64_t fit = std::min<uint64_t>(lanes / pitch, kMaxRepeats);
  ArgPass pass = NewPass(kArgColumns, 1, EvenPiece(CeilDiv(shape_.length, parts), fit), columns);
  if (pass.rows == 1) return;
  pass.rowPitch = ToWord(pitch);
  pass.slabPitch = pass.rows * pass.rowPitch;
  pass.wrapRows = pass.rows;
  OfferTiles(pass, cores, parts);
}

// Rows of one narrow slab, as they lie in memory. Enough of them side by side are whole blocks, and fold as one.
void PassChooser::OfferNarrow(uint64_t cores, uint64_t parts) {
  const uint64_t lanes = LanesAt(TileBytes() + RaceBytes() + 14);
  if (shape_.inner > (Merges() ? tuning::kMergeOutputs : lanes / 8)) return;
  uint64_t side = 1;
  while (side * shape_.inner % type_.BlockLanes() != 0 || side * shape_.inner * kMaxRepeats < lanes) side *= 2;
  const uint64_t width = side * shape_.inner;
  const uint64_t stacks = std::min(CeilDiv(shape_.length, parts * side), shape_.length / side);
  if (side == 1 || stacks < 2 || 4 * width > lanes) return;
  // A sieve takes tiles of whole repeats.
  const uint64_t most = std::min(lanes / width, stacks);
  const uint64_t unit = CeilDiv(type_.RepeatLanes(), side);
  const bool sifts = shape_.inner == 1 && type_.planes == 2 && role_ == ArgRole::kScan && most >= unit &&
                     stacks > (tuning::kSiftedSteps - 1) * most;
  const uint64_t wrap = EvenPiece(CeilDiv(shape_.length, parts * side), most, sifts ? unit : 1);
  if (wrap == 1) return;
  ArgPass pass = NewPass(kArgColumns, 1, wrap * side, shape_.inner);
  pass.slabPitch = ToWord(wrap * width);
  pass.wrapRows = ToWord(wrap);
  pass.gatherRows = ToWord(side);
  pass.rounded = sifts ? 1 : 0;
  OfferTiles(pass, cores, parts);
}

// `rows` rows of many narrow slabs, which a Gather brings side by side.
void PassChooser::OfferSlabs(uint64_t cores, uint64_t rows) {
  const bool whole = rows == shape_.length;
  if (rows < 2 || rows > kMaxRepeats) return;
  const uint64_t resultBytes = (16 + 3 * type_.keyBytes) / rows;
  const uint64_t lanes =
      LanesAt(ToWord(TileBytes() + (whole ? 0 : RaceBytes() + 4) + type_.keyBytes + 10 + resultBytes));
  uint64_t outputs = RoundDown(lanes / rows, type_.BlockLanes());
  if (Merges()) outputs = std::min<uint64_t>(outputs, tuning::kMergeOutputs);
  if (shape_.inner > outputs) return;
  const uint64_t pitch = whole ? rows * shape_.inner : RoundUp(rows * shape_.inner, type_.PitchLanes());
  const uint64_t fit = std::min(outputs / shape_.inner, lanes / pitch);
  ArgPass pass = NewPass(kArgColumns, Portion(shape_.outer, fit, cores), rows, shape_.inner);
  pass.slabPitch = ToWord(pitch);
  pass.gatherRows = pass.rows;
  OfferTiles(pass, cores, 1);
}

}  // namespace ascend_reduce
