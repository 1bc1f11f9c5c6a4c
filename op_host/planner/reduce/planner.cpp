#include "planner.h"

#include "buffers.h"
#include "tiles.h"

namespace ascend_reduce {
namespace {

// A shape whose axes are kept and reduced in turn, the first and the last being kept.
struct Merged {
  const uint64_t* sizes;
  uint32_t rank;

  uint64_t Product(uint32_t begin, uint32_t end, uint32_t step = 1) const {
    uint64_t product = 1;
    for (uint32_t axis = begin; axis < end; axis += step) product *= sizes[axis];
    return product;
  }
  uint64_t After(uint32_t axis) const { return Product(axis + 1, rank); }
  uint64_t Outputs() const { return Product(0, rank, 2); }
};

// Drops axes of size 1 and merges neighbours of a kind. With nothing to read or to reduce, all outputs are one row.
Merged Merge(const ReduceProblem& problem, uint64_t* sizes) {
  uint32_t rank = 1;
  bool empty = false;
  sizes[0] = 1;
  for (size_t axis = 0; axis < problem.rank; ++axis) {
    if (problem.sizes[axis] == 1) continue;
    if ((problem.reduced >> axis & 1U) == rank % 2) sizes[rank++] = 1;
    sizes[rank - 1] *= static_cast<uint64_t>(problem.sizes[axis]);
    empty = empty || problem.sizes[axis] == 0;
  }
  if (rank % 2 == 0) sizes[rank++] = 1;
  if (rank > 1 && !empty) return {sizes, rank};
  sizes[2] = Merged{sizes, rank}.Outputs();
  sizes[1] = empty ? 0 : 1;
  sizes[0] = 1;
  return {sizes, 3};
}

ReducePass PassAt(const Merged& shape, uint32_t rowAxis, ReduceStrategy strategy) {
  ReducePass pass{};
  pass.strategy = strategy;
  pass.rowAxis = static_cast<uint8_t>(rowAxis);
  pass.rank = static_cast<uint8_t>(shape.rank);
  pass.groups = shape.sizes[rowAxis - 1];
  pass.rows = shape.sizes[rowAxis];
  pass.inner = shape.After(rowAxis);
  pass.rowStride = pass.inner;
  pass.groupOutputs = shape.Product(rowAxis + 1, shape.rank, 2);
  return pass;
}

// What a burst costs for each byte that it brings: it fetches the whole of every sector or line that it touches.
double Overfetch(uint64_t bytes) {
  return 1 + static_cast<double>(bytes < kLineBytes ? tuning::kSectorBytes : kLineBytes) / static_cast<double>(bytes);
}

// Whether strips of `capacity` elements beat `plain`, a pass by rows or by columns.
bool NeedsStrips(const Merged& shape, const ReducePass& plain, const ElementLayout& element, uint64_t capacity) {
  if (plain.rows <= 1 || 2 * plain.inner > capacity) return false;
  const uint64_t slab = plain.groups * plain.rows * plain.inner;
  if (plain.rowAxis > 1 && slab <= capacity) return true;  // plain tiles cannot take in the outer axes
  if (element.planes > 1 && shape.rank == 3 && plain.inner == 1 && plain.rows >= tuning::kReduceTurnedRow) return false;
  const uint64_t run = plain.inner > 1 ? plain.inner : plain.rows;
  const uint64_t align = AlignmentOf(element);
  const uint64_t bursts = shape.Product(0, shape.rank) / run;
  const bool shortBursts = run * element.bytes < tuning::kReduceShortBurstBytes;
  const bool few = bursts <= (shortBursts ? tuning::kReduceFewShortBursts : tuning::kReduceFewBursts);
  if (run % align == 0 || few || 2 * run > capacity) return false;
  const bool flat = run * ItemsToAlign(run, align) <= capacity;
  const double strips = flat ? 1 : Overfetch(RoundDown(capacity, run) * element.bytes);
  return Overfetch(run * element.bytes) > tuning::kReduceStripGain * strips;
}

// The repeats that each unaligned row would take if the rows were packed, or 0 if strips are better.
uint64_t WindowsToPack(const ReducePass& pass, const ElementLayout& element) {
  if (pass.strategy != ReduceStrategy::kRows || !element.floatLanes || !element.native) return 0;
  const uint64_t block = kBlockBytes / element.laneBytes;
  const uint64_t repeat = kRepeatBlocks * block;
  const uint64_t lead = block - block / ItemsToAlign(pass.rows, block);
  if (lead == 0 || pass.rows * element.bytes < tuning::kReducePackedRowBytes) return 0;
  if (pass.rows + lead <= repeat) return 1;
  const uint64_t windows = 1 + CeilDiv(pass.rows - (repeat - block), kWindowBlocks * block);
  return windows * ItemsToAlign(pass.rows, block) <= tuning::kReducePackedCalls ? windows : 0;
}

// Strips take in as many of the innermost axes as fit.
ReducePass StripPass(const Merged& shape, uint64_t capacity) {
  uint32_t axis = shape.rank - 2;
  while (axis > 1 && shape.After(axis - 2) <= capacity) axis -= 2;
  const uint64_t group = shape.After(axis - 1);
  // One long group fills a tile by itself. Short ones must lie side by side, even if some strips stay empty.
  const bool kept = group <= capacity || (group < tuning::kReduceLongGroupStrips * capacity &&
                                          shape.sizes[axis - 1] >= kStrips / 2 && 2 * shape.After(axis) <= capacity);
  return PassAt(shape, axis, kept ? ReduceStrategy::kKeptStrips : ReduceStrategy::kReducedStrips);
}

ReducePass ChooseStrategy(const Merged& shape, ge::DataType type, uint32_t ubBytes) {
  const uint32_t axis = shape.rank - 2;
  // A bool goes through the vector unit even so, which makes every true byte 1.
  if (shape.sizes[axis] == 1 && type != ge::DT_BOOL) return PassAt(shape, axis, ReduceStrategy::kCopy);
  const bool lastAxis = shape.sizes[axis + 1] == 1 && shape.sizes[axis] > 1;
  const ReducePass plain = PassAt(shape, axis, lastAxis ? ReduceStrategy::kRows : ReduceStrategy::kColumns);
  const ElementLayout element = LayoutOf(type);
  const uint64_t capacity = StripCapacity(element, ubBytes);
  if (!NeedsStrips(shape, plain, element, capacity)) return plain;
  const bool fillsTiles = axis == 1 || shape.After(axis - 2) > capacity;
  ReducePass packed = PassAt(shape, axis, ReduceStrategy::kPackedRows);
  packed.windows = static_cast<uint8_t>(fillsTiles ? WindowsToPack(plain, element) : 0);
  return packed.windows > 0 ? packed : StripPass(shape, capacity);
}

bool UsesStrips(const ReducePass& pass) {
  return pass.strategy == ReduceStrategy::kKeptStrips || pass.strategy == ReduceStrategy::kReducedStrips;
}

// Vector cycles for 256 bytes of input.
double VectorCycles(ge::DataType type, const ReducePass& pass) {
  const ElementLayout element = LayoutOf(type);
  if (pass.strategy == ReduceStrategy::kPackedRows) {
    const double rowCycles = tuning::kWholeReduceCycles + (pass.windows - 1) * tuning::kReduceFoldCycles;
    return rowCycles * kRepeatBytes / static_cast<double>(pass.rows * element.bytes);
  }
  const double fold = UsesStrips(pass) ? tuning::kReduceStripCycles : tuning::kReduceFoldCycles;
  if (element.planes > 1)
    return fold + (type == ge::DT_DOUBLE ? tuning::kReduceDoubleCycles : tuning::kReduceWordCycles);
  return (fold + (element.native ? 0 : 1)) * element.laneBytes / element.bytes;
}

// The most tasks that the outputs can be cut into before their bursts get wastefully short.
uint64_t MostTasks(const ReducePass& pass, const ElementLayout& element) {
  const uint64_t rowBytes = pass.inner * element.bytes;
  const uint64_t groupBytes = std::max<uint64_t>(pass.rows, 1) * rowBytes;
  if (pass.strategy == ReduceStrategy::kKeptStrips) {
    return CeilDiv(pass.groups, kStrips * CeilDiv(tuning::kReduceShortBurstBytes, groupBytes));
  }
  const uint64_t burst = rowBytes % kLineBytes == 0 ? kLineBytes : 2 * kLineBytes;
  const uint64_t columns = UsesStrips(pass) ? 1 : std::max<uint64_t>(rowBytes / burst, 1);
  return CeilDiv(pass.groups, CeilDiv(2 * kLineBytes, groupBytes)) * columns;
}

PassSetting SettingFor(const Merged& shape, const ReducePass& pass, ge::DataType type, const Chip& chip) {
  PassSetting setting{};
  setting.element = LayoutOf(type);
  setting.ubBytes = UsableUbBytes(chip);
  setting.keptOuter = shape.Product(0, pass.rowAxis - 1, 2);
  setting.reducedOuter = shape.Product(1, pass.rowAxis, 2);
  const double bytes =
      static_cast<double>(std::max(shape.Product(0, shape.rank), shape.Outputs())) * setting.element.bytes;
  const double work = WorkCycles(bytes, VectorCycles(type, pass));
  setting.cores = CoresFor(chip, work);
  const uint64_t tasks = setting.keptOuter * MostTasks(pass, setting.element);
  const bool saturated = work / static_cast<double>(tasks) < bytes / tuning::kChipBytesPerCycle;
  setting.split = pass.rows > 1 && !saturated && WorthSplitting(chip, work, tasks);
  // A core's last tile is reduced with no copy beside it, so a share is several tiles, and more if
  // vector work is the slower.
  const double tiles = tuning::kReduceTilesPerCore * (work > WorkCycles(bytes, 0) ? 2 : 1);
  const double tile = std::max<double>(bytes / setting.cores / tiles, tuning::kReduceSmallTileBytes);
  // Not so for 64-bit types, where a tile of any size takes dozens of calls.
  const bool largest = setting.element.planes > 1 || tile > tuning::kReduceTileBytes;
  setting.tileBytes = largest ? tuning::kReduceTileBytes : static_cast<uint32_t>(tile);
  return setting;
}

bool Sieves(const ReducePass& pass, const PassSetting& setting) {
  return pass.strategy == ReduceStrategy::kRows && setting.element.planes > 1 &&
         pass.rows >= tuning::kReduceSievedRow && setting.ubBytes >= tuning::kReduceRoomyBytes;
}

// Whether to transpose the tiles of a pass by rows of a 64-bit type. Every core must then have rows enough to fill a
// transposition.
bool TurnsRows(const ReducePass& pass, const PassSetting& setting) {
  if (pass.strategy != ReduceStrategy::kRows || pass.sieves || setting.split) return false;
  const uint64_t groups = std::min(pass.groups, pass.groups * setting.keptOuter / setting.cores);
  const bool stacks = setting.reducedOuter > 1 && groups * pass.rows <= tuning::kReduceSmallStepLanes;
  return setting.element.planes > 1 && !stacks && groups >= tuning::kReduceTurnedGroups;
}

// The pass that reduces the workspace: one row for each part.
ReducePass CombiningPass(const ReduceTiling& tiling, uint64_t outputs, ge::DataType type, const Chip& chip) {
  const uint64_t sizes[] = {1, tiling.first.parts, outputs};
  const Merged shape{sizes, 3};
  ReducePass pass = PassAt(shape, 1, ReduceStrategy::kColumns);
  PassSetting setting = SettingFor(shape, pass, type, chip);
  setting.cores = tiling.first.cores;  // they have all started
  setting.split = false;
  setting.tileBytes = tuning::kReduceTileBytes;
  pass.rowStride = tiling.slotBytes / setting.element.bytes;
  SizePass(setting, &pass);
  return pass;
}

const char* NameOf(const ReducePass& pass) {
  static const char* const kNames[][2] = {{"copy", "copy"},
                                          {"rows", "rows-split"},
                                          {"packed-rows", "packed-rows-split"},
                                          {"transposed-rows", "transposed-rows-split"},
                                          {"columns", "columns-split"},
                                          {"kept-strips", "kept-strips-split"},
                                          {"reduced-strips", "reduced-strips-split"}};
  if (pass.sieves) return pass.parts > 1 ? "prefiltered-rows-split" : "prefiltered-rows";
  return kNames[static_cast<size_t>(pass.strategy)][pass.parts > 1 ? 1 : 0];
}

}  // namespace

Plan<ReduceTiling> PlanReduce(const ReduceProblem& problem, const Chip& chip) {
  Plan<ReduceTiling> plan{};
  ReduceTiling& tiling = plan.tiling;
  const ElementLayout element = LayoutOf(problem.type);
  const Merged shape = Merge(problem, tiling.sizes);
  tiling.first = ChooseStrategy(shape, problem.type, UsableUbBytes(chip));
  const PassSetting setting = SettingFor(shape, tiling.first, problem.type, chip);
  tiling.first.sieves = Sieves(tiling.first, setting);
  if (TurnsRows(tiling.first, setting)) tiling.first.strategy = ReduceStrategy::kTurnedRows;
  SizePass(setting, &tiling.first);
  plan.launch = {NameOf(tiling.first), tiling.first.cores, UbBytes(element, tiling.first), 0, REDUCE_KEY_ALONE, false};
  if (tiling.first.parts > 1) {
    tiling.slotBytes = RoundUp(shape.Outputs() * element.bytes, kLineBytes);
    tiling.second = CombiningPass(tiling, shape.Outputs(), problem.type, chip);
    plan.launch.ubBytes = std::max(plan.launch.ubBytes, UbBytes(element, tiling.second));
    plan.launch.workspaceBytes = tiling.slotBytes * tiling.first.parts;
    plan.launch.tilingKey = REDUCE_KEY_EXCHANGE;
    plan.launch.syncsCores = true;
  }
  return plan;
}

}  // namespace ascend_reduce
