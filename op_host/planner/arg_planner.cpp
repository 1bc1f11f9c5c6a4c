#include "arg_planner.h"

#include <limits>

#include "arg_model.h"

namespace ascend_reduce {
namespace {

struct Shape {
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
};

uint32_t Narrow(uint64_t value) { return static_cast<uint32_t>(value); }

// Offers the layouts of one pass, and keeps the cheapest. Tiles are sized from the bytes that a lane roughly needs.
class PassChooser {
 public:
  PassChooser(const Shape& shape, const ArgType& type, uint32_t cores, uint32_t ubBytes, bool merges)
      : shape_(shape), type_(type), maxCores_(cores), ubBytes_(ubBytes), merges_(merges) {}

  ArgPass Choose() {
    const bool lastAxis =
        shape_.inner == 1 && type_.planes == 1 && (type_.floatKeys || shape_.length > type_.RepeatLanes());
    if (lastAxis) OfferLastAxis();
    if (shape_.inner == 1 && type_.planes == 1 && !merges_) OfferTinyRows();
    const bool settled = lastAxis && shape_.length >= (type_.floatKeys ? type_.RepeatLanes() : tuning::kLongIntegerRow);
    if (!settled || bestCycles_ == kNever) OfferColumns();
    return best_;
  }

 private:
  static constexpr double kNever = std::numeric_limits<double>::max();

  // The cores to aim at, if the vector unit needs `cycles` for each repeat of input.
  uint64_t Cores(double cycles) const {
    if (merges_) return maxCores_;
    const auto bytes = static_cast<double>(shape_.outer * shape_.length * shape_.inner) * type_.bytes;
    return CoresFor({maxCores_, ubBytes_},
                    tuning::kCoreThrift * WorkCycles(bytes, cycles + type_.encodeRepeats * 4 / type_.bytes));
  }

  // The input slots and the keys of one lane.
  uint32_t TileBytes() const {
    const uint32_t scratch = type_.planes == 2 || type_.encodeCalls > 1 ? type_.bytes : 0;
    return 2 * type_.bytes + (type_.encoded ? type_.keyBytes : 0) + (type_.valuesApart ? type_.valueBytes : 0) +
           scratch;
  }

  uint32_t RaceBytes() const {
    return type_.keyBytes * (type_.floatKeys ? 1 : 2) + (type_.valuesApart ? type_.valueBytes : 0) + 4;
  }

  uint64_t LanesAt(uint32_t laneBytes) const {
    constexpr uint64_t kGranule = 128;
    return std::max(kGranule, RoundDown(ubBytes_ / (laneBytes + 1), kGranule));
  }

  // How many items to take at a time, at most `limit`, so that all cores have the same number of turns.
  static uint64_t Portion(uint64_t items, uint64_t limit, uint64_t cores) {
    return CeilDiv(items, RoundUp(CeilDiv(items, std::max<uint64_t>(limit, 1)), cores));
  }

  ArgPass NewPass(ArgMethod method, uint64_t slabs, uint64_t rows, uint64_t columns) const {
    ArgPass pass{};
    pass.outer = shape_.outer;
    pass.length = shape_.length;
    pass.inner = shape_.inner;
    pass.method = method;
    pass.slabs = Narrow(slabs);
    pass.rows = Narrow(rows);
    pass.columns = Narrow(columns);
    pass.rowPitch = pass.columns;
    pass.wrapRows = 1;
    pass.gatherRows = 1;
    return pass;
  }

  // Cuts the axis into about `parts`, or more if a part may hold only `maxSteps`.
  void Offer(ArgPass& pass, uint64_t cores, uint64_t parts, uint64_t maxSteps) {
    const uint64_t steps = StepsOf(pass);
    if (steps > parts * maxSteps) parts = RoundUp(CeilDiv(steps, maxSteps), parts);
    pass.partSteps = Narrow(CeilDiv(steps, parts));
    pass.parts = CeilDiv(steps, pass.partSteps);
    if (pass.parts > 1 && (pass.slabs > 1 || merges_)) return;
    const uint64_t tasks = TasksOf(pass);
    pass.cores = Narrow(CeilDiv(tasks, CeilDiv(tasks, cores)));
    double cycles = PassCycles(pass, type_, merges_);
    if (pass.parts > 1) {
      const double outputs = static_cast<double>(shape_.outer * shape_.inner) / pass.cores;
      cycles += tuning::kExchangeCycles + tuning::kPartsMergeCycles + outputs * tuning::kLookUpCycles;
    }
    if (cycles >= bestCycles_) return;
    best_ = pass;
    bestCycles_ = cycles;
  }

  void OfferLastAxis() {
    OfferRows();
    if (shape_.length >= 2 * tuning::kMinChunkRepeats * type_.RepeatLanes() || bestCycles_ == kNever) {
      const uint64_t cores = Cores(2);
      OfferLongRows(cores, 1);
      if (!merges_ && cores >= 2 * shape_.outer) OfferLongRows(cores, cores / shape_.outer);
    }
  }

  ArgPass NewRowsPass(ArgMethod method, uint64_t slabs, uint64_t length) const {
    const uint32_t lanes = type_.RepeatLanes();
    ArgPass pass = NewPass(method, slabs, length, 1);
    pass.slabPitch = Narrow(RoundUp(length, type_.PitchLanes()));
    pass.directLanes = DirectLanes();
    const uint32_t quickRepeats = type_.keyBytes == 4 && type_.bytes == 2 ? tuning::kQuickWidenedRepeats : lanes / 2;
    pass.quickLanes = type_.floatKeys ? quickRepeats * lanes : 0;
    return pass;
  }

  // Integers have no reduction that would narrow a row to a group.
  uint32_t DirectLanes() const {
    return Narrow(type_.floatKeys ? tuning::kDirectRepeats : kMaxRepeats) * type_.RepeatLanes();
  }

  // What one row of `length` takes, in a tile and in its search.
  uint64_t RowBytes(uint64_t length) const {
    const uint64_t pitch = RoundUp(length, type_.PitchLanes());
    const uint64_t direct = pitch * type_.keyBytes * 9 / 8 + (length > type_.RepeatLanes() ? kRepeatBytes : 0);
    const uint64_t search = length <= DirectLanes() ? direct : 4 * type_.RepeatLanes() + 3 * kRepeatBytes;
    return pitch * TileBytes() + search + (type_.floatKeys ? 128 : 288);
  }

  void OfferRows() {
    if (shape_.length > kMaxRepeats * type_.RepeatLanes()) return;
    const uint64_t fit = std::min<uint64_t>(ubBytes_ / RowBytes(shape_.length), kMaxRepeats);
    if (fit == 0) return;
    const auto repeats = static_cast<double>(CeilDiv(shape_.length, type_.RepeatLanes()));
    const uint64_t cores =
        Cores(tuning::kWholeReduceCycles * repeats * kRepeatBytes / static_cast<double>(shape_.length * type_.bytes));
    ArgPass pass = NewRowsPass(kArgRows, Portion(shape_.outer, fit, cores), shape_.length);
    Offer(pass, cores, 1, 1);
  }

  void OfferTinyRows() {
    if (shape_.outer < kStrips || shape_.length > tuning::kLongestStripRow) return;
    if (shape_.length % type_.BlockLanes() == 0 && shape_.length <= tuning::kMaxRowBlocks * type_.BlockLanes()) {
      OfferBlocks();
    } else if (shape_.length % type_.PitchLanes() != 0 || !type_.floatKeys) {
      OfferStrips();
    }
  }

  void OfferBlocks() {
    const uint64_t rowBytes = shape_.length * (TileBytes() + type_.keyBytes + 1) + (type_.floatKeys ? 64 : 224);
    const uint64_t fit = std::min<uint64_t>(ubBytes_ / rowBytes / kRepeatBlocks, kMaxRepeats);
    const uint64_t cores = Cores(12.0 * type_.keyBytes / type_.bytes);
    const uint64_t slabs = kRepeatBlocks * Portion(CeilDiv(shape_.outer, kRepeatBlocks), fit, cores);
    ArgPass pass = NewPass(kArgBlocks, slabs, shape_.length, 1);
    pass.slabPitch = pass.rows;
    pass.directLanes = pass.rows;
    Offer(pass, cores, 1, 1);
  }

  // A strip is whole rows and whole blocks: an odd multiple of the fewest rows for that, to spread the strips over
  // banks.
  void OfferStrips() {
    const uint64_t length = shape_.length;
    uint64_t unit = 1;
    while (unit * length % type_.BlockLanes() != 0) unit *= 2;
    const uint64_t rowBytes = length * (TileBytes() + 2 * type_.keyBytes + 1) + 28 + 3 * type_.keyBytes;
    const uint64_t fit = std::min<uint64_t>(ubBytes_ / rowBytes, kMaxRepeats * type_.BlockLanes()) / (kStrips * unit);
    if (fit == 0) return;
    const uint64_t cores = Cores(16.0 * type_.keyBytes / type_.bytes);
    const uint64_t units = Portion(CeilDiv(shape_.outer, kStrips * unit), fit > 2 ? (fit - 1) | 1U : fit, cores);
    ArgPass pass = NewPass(kArgStrips, kStrips * unit * (units > 2 ? units | 1U : units), length, 1);
    pass.slabPitch = pass.rows;
    Offer(pass, cores, 1, 1);
  }

  // A chunk is about as many repeats as a part has chunks: each chunk costs a reduction, and so does each repeat of the
  // chunk that is read again.
  void OfferLongRows(uint64_t cores, uint64_t parts) {
    const uint64_t lanes = type_.RepeatLanes();
    const uint64_t entries = ubBytes_ / tuning::kChunkTableShare / kRepeatBytes;
    const uint64_t maxChunks = std::min(entries, lanes);
    const uint64_t room = std::min<uint64_t>(ubBytes_ * 5 / 8 / TileBytes(), tuning::kLongTileBytes / type_.bytes);
    const uint64_t tileRepeats = std::max<uint64_t>(std::min<uint64_t>(room / lanes, kMaxRepeats), 1);
    const uint64_t repeats = CeilDiv(shape_.length, parts * lanes);
    const auto balanced = static_cast<uint64_t>(std::sqrt(static_cast<double>(repeats)));
    const uint64_t wanted =
        std::max(std::max<uint64_t>(balanced, tuning::kMinChunkRepeats), CeilDiv(repeats, maxChunks));
    const uint64_t chunkRepeats = EvenPiece(repeats, std::min(wanted, tileRepeats));
    const uint64_t chunks = CeilDiv(repeats, chunkRepeats);
    if (chunkRepeats * lanes >= shape_.length) return;
    const uint64_t listed = 1 + (entries - std::min(chunks, entries)) / RoundUp(chunks, type_.BlockLanes());
    const uint64_t together = parts > 1 || chunks > maxChunks ? 1 : std::min(listed, tileRepeats / chunkRepeats);
    ArgPass pass = NewRowsPass(kArgLongRows, Portion(shape_.outer, together, cores), chunkRepeats * lanes);
    pass.tileChunks = Narrow(EvenPiece(chunks, tileRepeats / chunkRepeats));
    Offer(pass, cores, chunks > maxChunks ? std::max<uint64_t>(cores / shape_.outer, 1) : parts, maxChunks);
  }

  void OfferColumns() {
    const uint64_t cores = Cores(10.0 * type_.keyBytes / type_.bytes);
    const uint64_t across = std::max<uint64_t>(cores / shape_.outer, 1);
    OfferRace(cores);
    if (shape_.length == 1) return;
    OfferWrap(cores, across, 1);
    if (shape_.outer > 1 && shape_.outer < 2 * cores) OfferWrap(cores, 2 * cores / shape_.outer, 1);
    OfferNarrow(cores, 1);
    if (across > 1 && !merges_) {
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
  uint64_t Width(uint64_t limit, uint64_t pieces, uint64_t cores) const {
    if (merges_) limit = std::min<uint64_t>(limit, tuning::kMergeOutputs);
    const uint64_t unit = merges_ ? type_.PitchLanes() : std::min<uint64_t>(tuning::kSectorBytes / type_.bytes, limit);
    const uint64_t fewest = CeilDiv(shape_.inner, RoundDown(limit, unit));
    if (fewest > pieces) pieces = RoundUp(shape_.outer * fewest, cores) / shape_.outer;
    const uint64_t even = RoundUp(CeilDiv(shape_.inner, pieces), unit);
    const uint64_t lines = RoundUp(even, kLineBytes / type_.bytes);
    return std::min(shape_.inner, lines <= limit && 4 * lines <= 5 * even ? lines : even);
  }

  void OfferTiles(ArgPass& pass, uint64_t cores, uint64_t parts) {
    const uint64_t tileBytes = uint64_t{pass.slabs} * pass.slabPitch * type_.keyBytes / type_.planes;
    while (pass.rows > 1 && (uint64_t{1} << pass.stepShift) < tileBytes) ++pass.stepShift;
    Offer(pass, cores, parts, kArgMarkLimit >> pass.stepShift);
  }

  // One row at a time, of one slab or of many: no fold at all.
  void OfferRace(uint64_t cores) {
    const uint64_t lanes = LanesAt(TileBytes() + RaceBytes() + 8 + (type_.encoded ? type_.bytes : 0));
    const uint64_t columns = Width(lanes, std::max<uint64_t>(cores / shape_.outer, 1), cores);
    const uint64_t pitch = RoundUp(columns, type_.PitchLanes());
    const bool together = columns == shape_.inner && !merges_ && shape_.length <= kArgMarkLimit;
    ArgPass pass = NewPass(kArgColumns, together ? Portion(shape_.outer, lanes / pitch, cores) : 1, 1, columns);
    pass.slabPitch = Narrow(pitch);
    OfferTiles(pass, cores, 1);
  }

  // Several rows of one slab, each starting on a block.
  void OfferWrap(uint64_t cores, uint64_t pieces, uint64_t parts) {
    const uint64_t lanes = LanesAt(TileBytes() + RaceBytes() + 14);
    const uint64_t columns = Width(lanes / 4, pieces, cores);
    const uint64_t pitch = RoundUp(columns, type_.PitchLanes());
    const uint64_t fit = std::min<uint64_t>(lanes / pitch, kMaxRepeats);
    ArgPass pass = NewPass(kArgColumns, 1, EvenPiece(CeilDiv(shape_.length, parts), fit), columns);
    if (pass.rows == 1) return;
    pass.rowPitch = Narrow(pitch);
    pass.slabPitch = pass.rows * pass.rowPitch;
    pass.wrapRows = pass.rows;
    OfferTiles(pass, cores, parts);
  }

  // Rows of one narrow slab, as they lie in memory. Enough of them side by side are whole blocks, and fold as one.
  void OfferNarrow(uint64_t cores, uint64_t parts) {
    const uint64_t lanes = LanesAt(TileBytes() + RaceBytes() + 14);
    if (shape_.inner > (merges_ ? tuning::kMergeOutputs : lanes / 8)) return;
    uint64_t side = 1;
    while (side * shape_.inner % type_.BlockLanes() != 0 || side * shape_.inner * kMaxRepeats < lanes) side *= 2;
    const uint64_t width = side * shape_.inner;
    const uint64_t stacks = std::min(CeilDiv(shape_.length, parts * side), shape_.length / side);
    if (side == 1 || stacks < 2 || 4 * width > lanes) return;
    const uint64_t wrap = EvenPiece(CeilDiv(shape_.length, parts * side), std::min(lanes / width, stacks));
    if (wrap == 1) return;
    ArgPass pass = NewPass(kArgColumns, 1, wrap * side, shape_.inner);
    pass.slabPitch = Narrow(wrap * width);
    pass.wrapRows = Narrow(wrap);
    pass.gatherRows = Narrow(side);
    OfferTiles(pass, cores, parts);
  }

  // `rows` rows of many narrow slabs, which a Gather brings side by side.
  void OfferSlabs(uint64_t cores, uint64_t rows) {
    const bool whole = rows == shape_.length;
    if (rows < 2 || rows > kMaxRepeats) return;
    const uint64_t resultBytes = (16 + 3 * type_.keyBytes) / rows;
    const uint64_t lanes =
        LanesAt(Narrow(TileBytes() + (whole ? 0 : RaceBytes() + 4) + type_.keyBytes + 10 + resultBytes));
    uint64_t outputs = RoundDown(lanes / rows, type_.BlockLanes());
    if (merges_) outputs = std::min<uint64_t>(outputs, tuning::kMergeOutputs);
    if (shape_.inner > outputs) return;
    const uint64_t pitch = whole ? rows * shape_.inner : RoundUp(rows * shape_.inner, type_.PitchLanes());
    const uint64_t fit = std::min(outputs / shape_.inner, lanes / pitch);
    ArgPass pass = NewPass(kArgColumns, Portion(shape_.outer, fit, cores), rows, shape_.inner);
    pass.slabPitch = Narrow(pitch);
    pass.gatherRows = pass.rows;
    OfferTiles(pass, cores, 1);
  }

  Shape shape_;
  const ArgType& type_;
  uint32_t maxCores_;
  uint32_t ubBytes_;
  bool merges_;
  ArgPass best_{};
  double bestCycles_ = kNever;
};

// Returns the bytes that the pass allocates. The chooser's sizes are rough, so it gets less room until its choice fits.
uint32_t PlanPass(ArgPass& pass, const Shape& shape, const ArgType& type, const Chip& chip, bool merges) {
  const uint32_t usable = UsableUbBytes(chip);
  for (uint32_t room = usable;; room -= room / 8) {
    pass = PassChooser(shape, type, chip.cores, room, merges).Choose();
    const uint32_t bytes = SizeBuffers(pass, type, merges);
    if (bytes <= usable) return bytes;
  }
}

const char* StrategyOf(const ArgPass& pass) {
  const bool split = pass.parts > 1;
  if (pass.method == kArgLongRows) return split ? "split-long-rows" : "long-rows";
  if (pass.method == kArgBlocks) return "block-rows";
  if (pass.method == kArgStrips) return "tiny-rows";
  if (pass.method == kArgRows) return pass.rows <= pass.directLanes ? "short-rows" : "grouped-rows";
  if (pass.gatherRows == 1 && pass.wrapRows == 1) return split ? "split-wide-columns" : "wide-columns";
  if (pass.gatherRows == 1) return split ? "split-stacked-columns" : "stacked-columns";
  if (pass.wrapRows > 1) return split ? "split-narrow-columns" : "narrow-columns";
  return split ? "split-small-slabs" : "small-slabs";
}

}  // namespace

Plan<ArgTiling> PlanArg(const ArgProblem& problem, const Chip& chip) {
  const AxisProblem& axis = problem.axis;
  const ArgType type = ArgTypeOf(axis.type);
  Shape shape{static_cast<uint64_t>(axis.outer), static_cast<uint64_t>(axis.length), static_cast<uint64_t>(axis.inner)};
  if (shape.length == 1) shape = {1, 1, shape.outer * shape.inner};

  Plan<ArgTiling> plan{};
  ArgTiling& tiling = plan.tiling;
  tiling.getMax = axis.getMax ? 1 : 0;
  tiling.selectLast = problem.selectLastIndex ? 1 : 0;
  plan.launch.ubBytes = PlanPass(tiling.scan, shape, type, chip, false);
  plan.launch.strategy = StrategyOf(tiling.scan);
  plan.launch.blockDim = tiling.scan.cores;
  if (tiling.scan.parts == 1) return plan;

  shape.length = tiling.scan.parts;
  const uint64_t winners = shape.outer * shape.length * shape.inner;
  const Chip started{tiling.scan.cores, chip.ubBytes};
  plan.launch.ubBytes = std::max(plan.launch.ubBytes, PlanPass(tiling.merge, shape, type, started, true));
  tiling.positionsOffset = RoundUp(winners * type.bytes, kLineBytes);
  plan.launch.workspaceBytes = tiling.positionsOffset + winners * sizeof(int32_t);
  plan.launch.tilingKey = 1;
  plan.launch.syncsCores = true;
  return plan;
}

}  // namespace ascend_reduce
