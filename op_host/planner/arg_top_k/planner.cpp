#include "planner.h"

#include "../arg_min_max/model.h"
#include "passes.h"

namespace ascend_reduce {
namespace {

using top_k::Costed;
using top_k::Task;

// How to find the best of each row.
struct RowPlan {
  uint64_t segment;
  TopKSelectPass select;
  TopKMergePass merge;
  uint32_t cores;
};

void ConsiderSegments(Costed<RowPlan>& best, const Task& task, uint64_t segment) {
  // Indices are made from 32-bit positions, so no segment may cross a multiple of 2^32.
  if (task.length > kMaxNarrowLength) {
    while ((segment & (segment - 1)) != 0) segment &= segment - 1;
    segment = std::min(segment, kMaxNarrowLength);
  }
  Costed<TopKSelectPass> first = top_k::PlanTiles(task, segment);
  const Costed<TopKSelectPass> scan = top_k::PlanScan(task, segment);
  first.Consider(scan.pass, scan.cycles);
  if (segment == task.length) {
    best.Consider({segment, first.pass, {}, first.pass.cores}, first.cycles);
  } else if (first.cycles + tuning::kExchangeCycles < best.cycles) {
    const Costed<TopKMergePass> merge = top_k::PlanMerge(task, segment, first.pass.cores);
    best.Consider({segment, first.pass, merge.pass, first.pass.cores},
                  (first.cycles + merge.cycles) * tuning::kSplitPenalty);
  }
}

// No segment is longer than `stretch`.
Costed<RowPlan> PlanRows(const Task& task, uint64_t stretch) {
  Costed<RowPlan> best;
  ConsiderSegments(best, task, stretch);
  const bool possible = best.cycles < top_k::kImpossible;
  if (best.cycles < tuning::kExchangeCycles || (possible && stretch < tuning::kSmallestPool)) return best;
  // Rows too long for a tile are cut to fit it, and few rows are cut to share the work more evenly.
  const uint64_t longest = top_k::LongestSegment(task);
  if (stretch > longest) ConsiderSegments(best, task, EvenPiece(stretch, longest, top_k::kLanes));
  if (task.outer >= 2 * task.chip.cores) return best;
  for (uint64_t cuts = std::max<uint64_t>(task.chip.cores / task.outer, 3); cuts >= 2; cuts = cuts * 2 / 3) {
    ConsiderSegments(best, task, std::min(stretch, RoundUp(CeilDiv(stretch, cuts), top_k::kLanes)));
  }
  return best;
}

// The workspace, part by part. Each starts on a line of its own.
class Workspace {
 public:
  uint64_t Take(uint64_t bytes) {
    const uint64_t start = bytes_;
    bytes_ += RoundUp(bytes, kLineBytes);
    return start;
  }
  uint64_t Bytes() const { return bytes_; }

 private:
  uint64_t bytes_ = 0;
};

// Lays out the workspace for rounds of `rows.outer` lines, and returns its size.
uint64_t PlaceWorkspace(TopKTiling& tiling, const Task& rows) {
  Workspace workspace;
  if (tiling.turns != 0) {
    workspace.Take(rows.outer * tiling.stretch * rows.keys.bytes);
    tiling.turnedValues = workspace.Take(rows.outer * rows.k * rows.keys.bytes);
    tiling.turnedIndices = workspace.Take(rows.outer * rows.k * rows.indexBytes);
  }
  // A sieve has its regions in the first half, and closes them up in the second.
  const TopKSievePass& sieve = tiling.sieve;
  const uint64_t parts = sieve.capacity > 0 ? CeilDiv(rows.length, sieve.segment) : 0;
  const uint64_t sieved[] = {parts * sieve.region, sieve.capacity};
  tiling.tallies = workspace.Take(rows.outer * parts * kTallyBytes);
  uint64_t segment = tiling.segment;
  for (uint32_t half = 0; half < 2; ++half) {
    const uint64_t runs = segment < rows.length ? top_k::RunElements(rows, segment) : 0;
    const uint64_t elements = rows.outer * std::max(runs, sieved[half]);
    tiling.runValues[half] = workspace.Take(elements * rows.keys.bytes);
    tiling.runIndices[half] = workspace.Take(elements * top_k::RunIndexBytes(rows));
    segment = tiling.merge.reach == 0 ? rows.length : segment * kMergeWays;
  }
  return workspace.Bytes();
}

struct Choice {
  TopKTiling tiling;
  uint32_t cores;
  uint64_t workspaceBytes;
};

// Works on roundOuter x roundInner lines at a time, as rows.
Costed<Choice> PlanRounds(const Task& task, uint64_t roundOuter, uint64_t roundInner, uint64_t stretch) {
  Task rows = task;
  rows.outer = roundOuter * roundInner;
  rows.inner = 1;
  const Costed<RowPlan> plan = PlanRows(rows, stretch);
  Costed<Choice> choice;
  TopKTiling& tiling = choice.pass.tiling;
  tiling.roundOuter = roundOuter;
  tiling.roundInner = roundInner;
  tiling.segment = plan.pass.segment;
  tiling.stretch = stretch == task.length ? stretch : RoundDown(stretch, tiling.segment);
  tiling.select = plan.pass.select;
  tiling.merge = plan.pass.merge;
  choice.pass.cores = plan.pass.cores;
  choice.cycles = plan.cycles;
  if (stretch == task.length && plan.cycles > 3 * tuning::kExchangeCycles) {
    const Costed<TopKSievePass> sieve = top_k::PlanSieve(rows);
    if (sieve.cycles * tuning::kSievePenalty < plan.cycles) {
      tiling.sieve = sieve.pass;
      choice.pass.cores = std::max(plan.pass.cores, sieve.pass.sift.cores);
      choice.cycles = sieve.cycles * tuning::kSievePenalty;
    }
  }
  if (task.inner > 1) {
    const uint64_t bytes = task.keys.bytes;
    const double work = WorkCycles(top_k::Real(rows.outer * task.length * bytes), 0) +
                        2 * tuning::kBurstCycles * top_k::Real(roundOuter * task.k);
    const Chip chip{std::max(choice.pass.cores, CoresFor(task.chip, work)), task.chip.ubBytes};
    const auto input = top_k::PlanTurn(chip, bytes, roundOuter, tiling.stretch, roundInner, roundInner == task.inner);
    const auto values = top_k::PlanTurn(chip, bytes, roundOuter, roundInner, task.k, true);
    const auto indices = top_k::PlanTurn(chip, task.indexBytes, roundOuter, roundInner, task.k, true);
    tiling.turns = 1;
    tiling.turnInput = input.pass;
    tiling.turnValues = values.pass;
    tiling.turnIndices = indices.pass;
    choice.pass.cores = chip.cores;
    choice.cycles += top_k::Real(CeilDiv(task.length, tiling.stretch)) * (input.cycles + 2 * tuning::kExchangeCycles) +
                     values.cycles + indices.cycles;
  }
  choice.pass.workspaceBytes = PlaceWorkspace(tiling, rows);
  choice.cycles *= static_cast<double>(CeilDiv(task.outer, roundOuter) * CeilDiv(task.inner, roundInner));
  return choice;
}

// One round if its workspace is modest, and otherwise as many as keep it so.
Costed<Choice> PlanAsRows(const Task& task) {
  const Costed<Choice> whole = PlanRounds(task, task.outer, task.inner, task.length);
  const uint64_t limit = top_k::WorkspaceLimit(task.chip);
  if (whole.pass.workspaceBytes <= limit) return whole;
  const uint64_t lines = std::max<uint64_t>(limit / CeilDiv(whole.pass.workspaceBytes, task.outer * task.inner), 1);
  const uint64_t unit = lines >= task.chip.cores ? task.chip.cores : 1;
  if (lines >= task.inner) {
    return PlanRounds(task, EvenPiece(task.outer, lines / task.inner, task.inner == 1 ? unit : 1), task.inner,
                      task.length);
  }
  // Fewer columns than fill a sector would waste the memory's time, so those are turned a stretch at a time.
  const uint64_t sector = tuning::kSectorBytes / task.keys.bytes;
  const uint64_t columns = std::min(task.inner, EvenPiece(task.inner, std::max(lines, sector), unit));
  const uint64_t longest = limit / (columns * task.keys.bytes);
  // A stretch holds a segment for every core, and each should leave less than it takes.
  const uint64_t cuts = CeilDiv(task.chip.cores, columns);
  const bool stretches = task.length > 2 * longest && std::max(task.k, top_k::kLanes) * cuts < longest;
  return PlanRounds(task, 1, columns, stretches ? EvenPiece(task.length, longest, cuts * top_k::kLanes) : task.length);
}

Costed<Choice> Choose(const Task& task) {
  Costed<Choice> best;
  if (task.inner > 1) {
    const Costed<TopKSelectPass> tiles = top_k::PlanTiles(task, task.length);
    best.pass.tiling.segment = task.length;
    best.pass.tiling.stretch = task.length;
    best.pass.tiling.roundOuter = task.outer;
    best.pass.tiling.roundInner = task.inner;
    best.pass.tiling.select = tiles.pass;
    best.pass.cores = tiles.pass.cores;
    best.cycles = tiles.cycles;
    if (best.cycles < 2 * tuning::kExchangeCycles || tiles.pass.tile.width == task.inner) return best;
  }
  const Costed<Choice> rows = PlanAsRows(task);
  best.Consider(rows.pass, rows.cycles * tuning::kSplitPenalty);
  return best;
}

const char* StrategyOf(const TopKTiling& tiling) {
  if (tiling.sieve.capacity > 0) return tiling.turns != 0 ? "turn+sieve" : "sieve";
  if (tiling.select.tile.across != 0) return tiling.turns != 0 ? "turn+knockout" : "knockout";
  static const char* const kNames[2][3][3] = {{{"sort", "sort+select", "sort+merge"},
                                               {"groups", "groups+select", "groups+merge"},
                                               {"scan", "scan+select", "scan+merge"}},
                                              {{"turn+sort", "turn+sort+select", "turn+sort+merge"},
                                               {"turn+groups", "turn+groups+select", "turn+groups+merge"},
                                               {"turn+scan", "turn+scan+select", "turn+scan+merge"}}};
  const int first = tiling.select.scans != 0 ? 2 : tiling.select.levels > 0 ? 1 : 0;
  const int second = tiling.segment == tiling.length ? 0 : tiling.merge.reach == 0 ? 1 : 2;
  return kNames[tiling.turns][first][second];
}

uint32_t UbBytesOf(const TopKTiling& tiling) {
  uint64_t bytes =
      std::max({top_k::TotalBytes(tiling.select.buffers, 2), top_k::TotalBytes(tiling.merge.buffers, 1),
                top_k::TotalBytes(tiling.sieve.sift.buffers, 2), top_k::TotalBytes(tiling.sieve.merge.buffers, 1)});
  for (const TopKTurnPass* turn : {&tiling.turnInput, &tiling.turnValues, &tiling.turnIndices}) {
    bytes = std::max(bytes, top_k::TotalBytes(turn->buffers, 2, 2));
  }
  return static_cast<uint32_t>(bytes);
}

// ArgMinMax lets NaN win in both directions, whereas here it is the greatest.
bool SearchCanServe(const TopKProblem& problem) {
  const ge::DataType type = problem.axis.type;
  const bool hasNan = type == ge::DT_FLOAT16 || type == ge::DT_BF16 || type == ge::DT_FLOAT || type == ge::DT_DOUBLE;
  return problem.k == 1 && (problem.axis.getMax || !hasNan);
}

}  // namespace

TopKPlan PlanTopK(const TopKProblem& problem, const Chip& chip) {
  const AxisProblem& axis = problem.axis;
  const Task task{top_k::KeysOf(axis.type),
                  LayoutOf(axis.indexType).bytes,
                  static_cast<uint64_t>(axis.outer),
                  static_cast<uint64_t>(axis.length),
                  static_cast<uint64_t>(axis.inner),
                  static_cast<uint64_t>(problem.k),
                  chip};
  Costed<Choice> best = Choose(task);
  TopKPlan plan{};
  if (SearchCanServe(problem)) {
    plan.search = PlanArg({axis, false}, chip);
    const double cycles = SearchCycles(plan.search.tiling.scan, ArgTypeOf(axis.type), false);
    plan.searches = cycles < tuning::kSearchShare * best.cycles + tuning::kSelectionSetUpCycles;
    LaunchPlan& launch = plan.search.launch;
    launch.strategy = launch.syncsCores ? "split-search" : "search";
    launch.tilingKey += 2;
  }
  Choice& choice = best.pass;
  TopKTiling& tiling = choice.tiling;
  tiling.outer = task.outer;
  tiling.length = task.length;
  tiling.inner = task.inner;
  tiling.k = task.k;
  tiling.getMax = axis.getMax ? 1 : 0;
  const bool together = choice.workspaceBytes > 0;
  plan.selection = {
      {StrategyOf(tiling), choice.cores, UbBytesOf(tiling), choice.workspaceBytes, together ? 1U : 0U, together},
      tiling};
  return plan;
}

}  // namespace ascend_reduce
