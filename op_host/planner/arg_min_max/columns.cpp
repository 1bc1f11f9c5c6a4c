// The layouts of the methods that take any axis and any type. Their size counts the repeats of a tile.
#include "chooser.h"

namespace ascend_reduce {
namespace arg {
namespace {

constexpr uint32_t kMostMergeOutputs = 64;  // A merge fetches one block for each of them.

}  // namespace

void PassChooser::ConsiderColumns() {
  constexpr uint32_t kSplitWidthBytes = 4096;  // A tile is no wider than this if the axis is split.
  const uint64_t cores = CoresFor(10.0 * keyBytes_ * info_.Planes() / info_.bytes);
  const uint64_t each = ScalarMax(cores / problem_.outer, 1U);  // These are the cores for each outer position.
  const uint64_t innerBytes = problem_.inner * info_.bytes;
  ConsiderWideColumns(cores);
  if (problem_.length == 1) return;
  ConsiderStackedColumns(cores, each, 1);
  // Tiles that are narrower than a sector waste traffic, but may be the only way to use enough cores.
  if (each > 1 && innerBytes < each * cost::kSectorBytes)
    ConsiderStackedColumns(cores, each, 1, PitchUnit() * info_.bytes);
  if (problem_.outer > 1 && problem_.outer < 2 * cores) ConsiderStackedColumns(cores, 2 * cores / problem_.outer, 1);
  ConsiderNarrowColumns(cores, 1);
  if (each > 1 && !Merges()) {
    const uint64_t pieces = ScalarMin(CeilDiv(innerBytes, kSplitWidthBytes), each);
    ConsiderStackedColumns(cores, pieces, each / pieces);
    ConsiderNarrowColumns(cores, each);
  }
  ConsiderGatheredColumns(CoresFor(80.0 / info_.bytes), problem_.length);
  for (const uint32_t burstBytes : {256, 1024}) {
    const uint64_t positions = CeilDiv(burstBytes, innerBytes);
    if (positions < problem_.length && problem_.outer > 1)
      ConsiderGatheredColumns(cores, EvenPiece(problem_.length, positions));
  }
}

// The width that cuts the inner axis into at least `pieces`, none above `limit`, which the cores can share evenly. It
// is whole cache lines if that adds at most a quarter.
uint64_t PassChooser::TileWidth(uint64_t limit, uint64_t pieces, uint64_t cores, uint32_t unitBytes) const {
  if (Merges()) limit = ScalarMin(limit, kMostMergeOutputs);
  const uint64_t unit = ScalarMin(Merges() ? PitchUnit() : unitBytes / info_.bytes, limit);
  const uint64_t fewest = CeilDiv(problem_.inner, RoundDown(limit, unit));
  if (fewest > pieces) pieces = RoundUp(problem_.outer * fewest, cores) / problem_.outer;
  const uint64_t even = RoundUp(CeilDiv(problem_.inner, pieces), unit);
  const uint64_t lines = RoundUp(even, kLineBytes / info_.bytes);
  return ScalarMin(problem_.inner, lines <= limit && 4 * lines <= 5 * even ? lines : even);
}

ArgPass PassChooser::CompleteColumns(ArgPass pass, uint64_t cores, uint64_t parts) const {
  constexpr uint32_t kFewestSteps =
      6;  // With fewer, the single comparison saves less than the look at its results costs.
  ColumnsTiling& columns = pass.columns;
  while (pass.stepLength > 1 && (1U << columns.stepShift) < pass.taskOuter * pass.outerPitch * keyBytes_)
    ++columns.stepShift;
  // That look cannot skip the padding between the outer positions of a tile.
  const bool gapless = pass.stepLength > 1 || pass.taskOuter == 1 || pass.outerPitch == pass.taskInner;
  columns.triesSingleCompare = gapless && pass.Steps() >= parts * kFewestSteps;
  return Complete(pass, cores, parts, kArgPositionLimit >> columns.stepShift);
}

// A tile of several positions must keep the offsets of its keys within the reach of DivideBy.
uint64_t PassChooser::MostReducedRepeats() const {
  return ScalarMin(kDividendLimit / kRepeatBytes, MostLanes() / RepeatLanes());
}

// Short positions of one outer position are copied several at a time.
void PassChooser::ConsiderWideColumns(uint64_t cores) {
  constexpr uint32_t kFullRateBytes = 24576;  // A copy of this size reaches one core's full rate.
  constexpr uint32_t kFewestLoads = 8;        // The first load must arrive soon.
  const auto layOut = [&](uint64_t repeats, uint64_t stepsPerLoad) -> ArgPass {
    const uint64_t lanes = repeats * RepeatLanes();
    const uint64_t width = TileWidth(lanes, ScalarMax(cores / problem_.outer, 1U), cores, cost::kSectorBytes);
    const uint64_t pitch = RoundUp(width, PitchUnit());
    const bool together = width == problem_.inner && !Merges() && problem_.length <= kArgPositionLimit;
    ArgPass pass = NewPass(ArgMethod::kWideColumns,
                           together ? BalancedTileSize(problem_.outer, lanes / pitch, cores) : 1, 1, width);
    pass.outerPitch = ToU32(pitch);
    pass.columns = {pass.taskInner, 1, 1, ToU32(EvenPiece(problem_.length, stepsPerLoad)), 0, false, {}, {}};
    return CompleteColumns(pass, cores, 1);
  };
  const uint64_t repeats = LargestSize(MostLanes() / RepeatLanes(), [&](uint64_t size) { return layOut(size, 1); });
  const ArgPass pass = layOut(repeats, 1);
  const uint64_t wanted =
      ScalarMin(CeilDiv(kFullRateBytes, pass.input.slotBytes), CeilDiv(problem_.length, kFewestLoads));
  ConsiderLargest(pass.taskOuter == 1 ? wanted : 1, [&](uint64_t steps) { return layOut(repeats, steps); });
}

void PassChooser::ConsiderStackedColumns(uint64_t cores, uint64_t pieces, uint64_t parts, uint32_t unitBytes) {
  ConsiderLargest(MostReducedRepeats(), [&](uint64_t repeats) -> ArgPass {
    const uint64_t lanes = repeats * RepeatLanes();
    const uint64_t width = TileWidth(lanes / 4, pieces, cores, unitBytes);
    const uint32_t pitch = ToU32(RoundUp(width, PitchUnit()));
    const uint32_t positions = ToU32(EvenPiece(CeilDiv(problem_.length, parts), ScalarMin(lanes / pitch, kMaxRepeats)));
    if (positions == 1) return {};
    ArgPass pass = NewPass(ArgMethod::kStackedColumns, 1, positions, width);
    pass.outerPitch = positions * pitch;
    pass.columns = {pitch, positions, 1, 1, 0, false, {}, {}};
    return CompleteColumns(pass, cores, parts);
  });
}

// Enough positions side by side are whole blocks, and are reduced as one aligned row.
void PassChooser::ConsiderNarrowColumns(uint64_t cores, uint64_t parts) {
  const uint64_t inner = problem_.inner;
  ConsiderLargest(MostReducedRepeats(), [&](uint64_t repeats) -> ArgPass {
    const uint64_t lanes = repeats * RepeatLanes();
    if (inner > (Merges() ? kMostMergeOutputs : lanes / 8)) return {};
    uint64_t sideBySide = ItemsToAlign(inner, BlockLanes());
    while (sideBySide * inner * kMaxRepeats < lanes) sideBySide *= 2;
    const uint64_t partRows = CeilDiv(problem_.length, parts * sideBySide);
    const uint64_t most = ScalarMin(ScalarMin(partRows, problem_.length / sideBySide), lanes / (sideBySide * inner));
    if (sideBySide == 1 || most < 2 || 4 * sideBySide * inner > lanes) return {};
    const uint32_t rows = ToU32(EvenPiece(partRows, most));
    ArgPass pass = NewPass(ArgMethod::kNarrowColumns, 1, rows * sideBySide, inner);
    pass.columns = {pass.taskInner, rows, ToU32(sideBySide), 1, 0, false, {}, {}};
    return CompleteColumns(pass, cores, parts);
  });
}

void PassChooser::ConsiderGatheredColumns(uint64_t cores, uint64_t stepLength) {
  if (stepLength < 2 || stepLength > kMaxRepeats) return;
  const uint64_t inner = problem_.inner;
  const uint64_t pitch = RoundUp(stepLength * inner, stepLength == problem_.length ? 1 : PitchUnit());
  ConsiderLargest(MostReducedRepeats(), [&](uint64_t repeats) -> ArgPass {
    const uint64_t lanes = repeats * RepeatLanes();
    const uint64_t outputs =
        ScalarMin(RoundDown(lanes / stepLength, BlockLanes()), Merges() ? kMostMergeOutputs : lanes);
    if (inner > outputs) return {};
    const uint64_t outer = BalancedTileSize(problem_.outer, ScalarMin(outputs / inner, lanes / pitch), cores);
    ArgPass pass = NewPass(ArgMethod::kGatheredColumns, outer, stepLength, inner);
    pass.outerPitch = ToU32(pitch);
    pass.columns = {pass.taskInner, 1, pass.stepLength, 1, 0, false, {}, {}};
    return CompleteColumns(pass, cores, 1);
  });
}

}  // namespace arg
}  // namespace ascend_reduce
