// Plans the passes of op_kernel/arg_top_k/tiles.
#include "../../../op_kernel/arg_top_k/tiles/scratch.h"
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

constexpr uint32_t kPaddedRunBytes =
    256;  // A run of inner elements this long repays a burst, which lets it be transposed.

uint32_t LoadUnit(ElementInfo info) { return kBlockBytes / ScalarMin(info.bytes, kWordBytes); }

// A repeat of a transposition takes one cycle for each of its rows that share a group of banks.
double TransposeCycles(ElementInfo info, const TileReaderTiling& tile) {
  const uint32_t block = kBlockBytes / WidenedBytes(info);
  if (info.bytes == 8 || tile.loadPitch % block != 0 || tile.pitch % kStrips != 0) return cost::kImpossible;
  const uint32_t alongAxis = CeilDiv(tile.length, kStrips);
  const uint32_t alongInner = CeilDiv(tile.inner, block);
  const double repeats = alongAxis * alongInner * tile.outer;
  const uint32_t sharing = ScalarMin(LowestBit(tile.pitch / block), kStrips) * block / kStrips;
  return cost::Steps(repeats / ScalarMax(alongAxis, alongInner, tile.outer)) + repeats * ScalarMax(sharing, 2U);
}

double RearrangeCycles(ElementInfo info, const TileReaderTiling& tile) {
  if (tile.IsGathered())
    return cost::kGather * tile.Lanes(info) * info.Planes() + cost::Steps(info.Planes() == 2 ? 4 : 1);
  return tile.IsRearranged() ? TransposeCycles(info, tile) : 0;
}

// A tile of columns that become rows.
TileReaderTiling ColumnsToRows(ElementInfo info, uint64_t outer, uint64_t length, uint64_t inner, uint64_t loadPitch,
                               uint64_t pitch) {
  TileReaderTiling tile{ToU32(outer), ToU32(length),
                        ToU32(inner), ToU32(loadPitch),
                        ToU32(pitch), TileArrangement::kGatheredRows,
                        {},           {}};
  if (TransposeCycles(info, tile) <= RearrangeCycles(info, tile)) tile.arrangement = TileArrangement::kTransposedRows;
  return tile;
}

// Lays out tiles whose rows are each like `row`. They are sorted, or take the iterative argmax.
class TileChooser {
 public:
  TileChooser(const Round& round, const SelectShape& row, bool iterative)
      : round_(round),
        row_(row),
        iterative_(iterative),
        unit_(iterative ? kRepeatWords : 1),
        segments_(CeilDiv(round.length, row.length)) {}

  FirstPassTiling PassOf(uint64_t rows) const {
    FirstPassTiling pass{};
    pass.segmentLength = row_.length;
    pass.tiles.tile = TileOf(rows);
    pass.tiles.levels = row_.levels;
    SizeTilePass(round_.info, round_.indexBytes, row_.k, pass.tiles);
    return pass;
  }

  // The tables of the results are made with DivideBy.
  bool Fits(const FirstPassTiling& pass) const {
    const bool inReach = !pass.tiles.HasResultTables() || pass.tiles.ResultCount(row_.k) * kWordBytes <= kDividendLimit;
    return inReach && ascend_reduce::Fits(round_.chip, pass.tiles);
  }

  void AddTo(BestCandidate<FirstPassTiling>& best) const {
    constexpr double kFixedSteps = 30;  // Even the smallest tile has so many, and more cores do not share them.
    constexpr double kEarlyCore = 100;  // The first cores start together, but each should gain 3% of a short launch.
    const uint64_t rows = round_.outer * round_.inner;
    const uint64_t room =
        iterative_ ? kMaxTileLanes / row_.length : ScalarMin(kMaxTileLanes / row_.Pitch(), kMaxRepeats);
    const uint64_t limit = ScalarMin(segments_ > 1 ? 1 : CeilDiv(rows, unit_), room / unit_);
    const uint64_t units = Largest(limit, [&](uint64_t count) { return Fits(PassOf(ScalarMin(rows, count * unit_))); });
    if (units == 0) return;
    const FirstPassTiling fullest = PassOf(ScalarMin(rows, units * unit_));
    const uint64_t tileRows = fullest.tiles.tile.RowCount();
    const double work =
        TileCycles(fullest.tiles, 1) / ToDouble(tileRows) * ToDouble(rows * segments_) - cost::Steps(kFixedSteps);
    const auto cycles = [&](uint64_t cores) -> double {
      const BestCandidate<FirstPassTiling> shared = SharedAmong(cores, fullest);
      return shared.cycles + kEarlyCore * ScalarMin(shared.value.cores, 4U);
    };
    BestCandidate<uint64_t> cores;
    uint64_t before = 1;
    cores.Consider(1, work < 4 * cost::kLaunch ? cycles(1) : std::numeric_limits<double>::max());
    for (const double share : cost::kCoreShares) {
      const uint64_t count = cost::BestCores(round_.chip, std::max(work, 0.0), 0, share);
      if (count != before) cores.Consider(count, cycles(count));
      before = count;
    }
    const BestCandidate<FirstPassTiling> shared = SharedAmong(cores.value, fullest);
    best.Consider(shared.value, shared.cycles);
  }

 private:
  // A tile of at most `rows` rows. It has several outer positions if each has few enough columns.
  TileReaderTiling TileOf(uint64_t rows) const {
    const ElementInfo info = round_.info;
    const uint32_t inner = ToU32(ScalarMin(rows, round_.inner));
    const uint32_t outer = ToU32(rows / inner);
    if (iterative_) {
      const uint32_t pitch = RoundUp(outer * inner, kSortLanes);
      const TileArrangement arrangement = outer > 1 ? TileArrangement::kGatheredLanes : TileArrangement::kLoadedLanes;
      return {outer, row_.length, inner, outer > 1 ? inner : pitch, pitch, arrangement, {}, {}};
    }
    if (round_.inner == 1) return {outer, row_.length, 1, 1, row_.Pitch(), TileArrangement::kLoadedRows, {}, {}};
    const bool contiguous = inner == round_.inner && (outer > 1 || inner * info.bytes < kPaddedRunBytes);
    return ColumnsToRows(info, outer, row_.length, inner, contiguous ? inner : RoundUp(inner, LoadUnit(info)),
                         row_.Pitch());
  }

  // A round goes over the tile four times for each digit: to mask it, reduce it, broadcast the best and compare. It
  // goes over it six more times, to find the first position and to remove it.
  double IterativeArgMaxCycles(const TileReaderTiling& tile) const {
    const uint32_t digits = DigitCount(round_.info);
    const double sweeps = row_.k * (4 * digits + 6) - 4;
    const double reductionSteps = tile.length > 2 ? 2 * row_.k * (digits + 1) : 0;
    return tile.length * tile.pitch * (KeyCycles(round_.info) + 0.03 + sweeps * 1.7 / kRepeatWords) +
           cost::Steps(22 + 1.5 * sweeps + reductionSteps) +
           (cost::kGather + 0.1) * row_.k * tile.pitch * round_.info.Planes();
  }

  bool HasGaps(const TileReaderTiling& tile) const { return tile.inner < round_.inner || tile.loadPitch != tile.inner; }

  double LoadCycles(const TileReaderTiling& tile, uint64_t cores) const {
    const uint64_t bytes = round_.info.bytes;
    if (HasGaps(tile))
      return cost::CopyOf(tile.length, tile.inner * bytes, (round_.inner | tile.inner) * bytes).CyclesAmong(cores);
    const bool padsRows = tile.arrangement == TileArrangement::kLoadedRows && tile.pitch != tile.length;
    const uint64_t burstBytes = (padsRows ? 1 : tile.RowCount()) * tile.length * bytes;
    return cost::CopyOf(padsRows ? tile.outer : 1, burstBytes, burstBytes).CyclesAmong(cores);
  }

  double StoreCycles(const TileReaderTiling& tile) const {
    const auto write = [&](uint64_t bytes) {
      return HasGaps(tile) ? cost::Write(tile.outer * row_.k, tile.inner * bytes, round_.inner * bytes)
                           : cost::Write(1, tile.RowCount() * bytes * row_.k, bytes);
    };
    return write(round_.info.bytes) + write(round_.indexBytes);
  }

  // Vector work, loads and stores overlap.
  double TileCycles(const TilePassTiling& pass, uint64_t cores) const {
    const TileReaderTiling& tile = pass.tile;
    const double select = iterative_ ? IterativeArgMaxCycles(tile)
                                     : SelectCycles(round_.info, {tile.RowCount(), tile.length, row_.k, row_.levels});
    const double moves = RearrangeCycles(round_.info, tile) +
                         (pass.ReordersWinners(row_.k) ? 2 * cost::kGather * pass.ResultCount(row_.k) : 0);
    return std::max({select + moves, LoadCycles(tile, cores), StoreCycles(tile)});
  }

  // Takes the smallest tiles of which each of `cores` cores gets no more than it would of the fullest.
  BestCandidate<FirstPassTiling> SharedAmong(uint64_t cores, const FirstPassTiling& fullest) const {
    const TileReaderTiling& most = fullest.tiles.tile;
    const uint64_t innerTiles = CeilDiv(round_.inner, most.inner);
    const uint64_t slots = RoundUp(CeilDiv(round_.outer, most.outer) * innerTiles, cores);
    const bool cutsInner = slots >= 2 * round_.outer || innerTiles > 1;
    const uint64_t even =
        cutsInner ? CeilDiv(round_.inner, slots / round_.outer) : CeilDiv(round_.outer, slots) * round_.inner;
    FirstPassTiling pass = PassOf(ScalarMin(RoundUp(even, unit_), most.RowCount()));
    if (!Fits(pass)) pass = fullest;
    const TileReaderTiling& tile = pass.tiles.tile;
    const uint64_t tiles = CeilDiv(round_.outer, tile.outer) * CeilDiv(round_.inner, tile.inner) * segments_;
    pass.cores = ToU32(CeilDiv(tiles, CeilDiv(tiles, cores)));
    BestCandidate<FirstPassTiling> shared;
    shared.Consider(pass, cost::Spread(tiles, pass.cores, TileCycles(pass.tiles, pass.cores)) +
                              LoadCycles(tile, pass.cores) + StoreCycles(tile));
    return shared;
  }

  const Round& round_;
  SelectShape row_;
  bool iterative_;
  uint64_t unit_;  // The iterative argmax fills whole repeats with its rows.
  uint64_t segments_;
};

// For tiles of `length` positions that become rows of `pitch`, with as many columns as fit and give every core a tile.
void ConsiderTransposition(BestCandidate<TransposePassTiling>& best, const Chip& chip, const Transposition& job,
                           uint64_t length, uint64_t pitch) {
  const ElementInfo info{NumberKind::kUnsigned, job.bytes};
  const uint64_t unit = LoadUnit(info);
  const auto passOf = [&](uint64_t units) -> TransposePassTiling {
    const uint64_t columns = ScalarMin(job.inner, EvenPiece(job.inner, units * unit, unit));
    const bool inOnePiece = columns == job.srcPitch && (columns * job.bytes < kPaddedRunBytes || columns % unit == 0);
    const uint64_t loadPitch = inOnePiece ? columns : RoundUpToOdd(columns, unit);
    TransposePassTiling pass{ColumnsToRows(info, 1, length, columns, loadPitch, pitch), job.burstUnit, {}, {}};
    SizeTransposePass(info, job.dstBytes, pass);
    return pass;
  };
  const uint64_t strips = job.outer * CeilDiv(job.length, length);
  const uint64_t shared = CeilDiv(job.inner, ScalarMax(chip.cores / strips, 1U) * unit);
  const uint64_t units =
      Largest(ScalarMin(shared, kMaxRepeats), [&](uint64_t count) { return Fits(chip, passOf(count)); });
  if (units == 0) return;
  const TransposePassTiling pass = passOf(units);
  const TileReaderTiling& tile = pass.tile;
  const uint64_t tiles = strips * CeilDiv(job.inner, tile.inner);
  const uint64_t cores = ScalarMin(tiles, chip.cores);
  const uint64_t runBytes = uint64_t{tile.inner} * job.bytes;
  const double load =
      (tile.loadPitch == job.srcPitch ? cost::CopyOf(1, length * runBytes, length * runBytes)
                                      : cost::CopyOf(ToDouble(length), runBytes, job.srcPitch * job.bytes | runBytes))
          .CyclesAmong(cores);
  const double vector = RearrangeCycles(info, tile);
  const auto storeOf = [&](uint64_t positions) -> double {
    const uint64_t burstBytes = RoundUp(positions, job.burstUnit) * job.dstBytes;
    const bool inOneBurst = positions == pitch && pitch == job.dstPitch;
    return cost::Write(inOneBurst ? 1 : tile.inner, (inOneBurst ? tile.inner : 1) * burstBytes,
                       job.dstPitch * job.dstBytes);
  };
  const double store = storeOf(length);
  const double step = std::max({load, vector, store});
  // The last strip may be so short that it writes only parts of sectors. One core gets several of its tiles.
  const double shortStrip = std::max(storeOf((job.length - 1) % length + 1) - step, 0.0);
  const uint64_t coreTiles = CeilDiv(tiles, cores);
  best.Consider(pass, cost::kCopyLatency + load + vector + store + ToDouble(coreTiles - 1) * step +
                          ToDouble(ScalarMin(tiles / strips, coreTiles)) * shortStrip);
}

SelectShape RowOf(const Round& round, uint64_t length, uint32_t levels) {
  return {1, ToU32(length), ToU32(ScalarMin(round.k, length)), levels};
}

}  // namespace

BestCandidate<FirstPassTiling> PlanTilePass(const Round& round, uint64_t segmentLength) {
  constexpr uint32_t kLargestIterative = 512;  // Beyond this product of length and k, a sort is always cheaper.
  BestCandidate<FirstPassTiling> best;
  if (segmentLength == round.length) best = PlanNetworkPass(round);
  for (uint32_t levels = 0; levels <= kMaxLevels && segmentLength <= kMaxTileLanes; ++levels) {
    const SelectShape row = RowOf(round, segmentLength, levels);
    if (GroupingHelps(row) && round.forced->Wants(levels == 0 ? "sort" : "group-sort"))
      TileChooser(round, row, false).AddTo(best);
  }
  const bool canIterate = segmentLength == round.length && segmentLength <= kMaxRepeats;
  if (canIterate && round.forced->Wants("iterative-argmax", segmentLength * round.k <= kLargestIterative)) {
    TileChooser(round, RowOf(round, segmentLength, 0), true).AddTo(best);
  }
  return best;
}

uint64_t LongestSortedSegment(const Round& round) {
  return kRepeatWords * Largest(kMaxTileLanes / kRepeatWords, [&](uint64_t repeats) {
           const TileChooser chooser(round, RowOf(round, repeats * kRepeatWords, 0), false);
           return chooser.Fits(chooser.PassOf(1));
         });
}

// It tries each length of the bursts that a tile writes. Short rows may also be packed, and then leave in one burst.
BestCandidate<TransposePassTiling> PlanTranspose(const Chip& chip, const Transposition& job) {
  constexpr uint64_t kLongestBurst = 2048;
  const uint64_t pitchUnit = ScalarMax(LoadUnit({NumberKind::kUnsigned, job.bytes}), job.bytes == 8 ? 0 : kStrips);
  const uint64_t lengthUnit = ScalarMax(pitchUnit, job.burstUnit);
  BestCandidate<TransposePassTiling> best;
  for (uint64_t longest = lengthUnit; longest <= kLongestBurst && longest < 2 * RoundUp(job.length, lengthUnit);
       longest = RoundUp(longest + longest / 4, lengthUnit)) {
    const uint64_t length = ScalarMin(EvenPiece(job.length, longest, lengthUnit), job.length);
    ConsiderTransposition(best, chip, job, length, RoundUpToOdd(RoundUp(length, job.burstUnit), pitchUnit));
  }
  if (job.length == job.dstPitch && job.length * job.dstBytes < kLineBytes && job.burstUnit == 1)
    ConsiderTransposition(best, chip, job, job.length, job.length);
  return best;
}

}  // namespace top_k
}  // namespace ascend_reduce
