#include "planner.h"

#include "../../../op_kernel/arg_top_k/threshold/scratch.h"
#include "../arg_min_max/planner.h"
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

// A plan for rows: the first pass, and the merge if they are cut into segments.
struct RowPlan {
  FirstPassTiling first;
  MergeTiling merge;
};

void ConsiderSegments(BestCandidate<RowPlan>& best, const Round& round, uint64_t segmentLength) {
  // Indices are made from 32-bit positions, so no segment may cross a multiple of 2^31.
  if (round.length > kMaxInt32Length) {
    while (segmentLength != LowestBit(segmentLength)) segmentLength -= LowestBit(segmentLength);
    segmentLength = ScalarMin(segmentLength, kMaxInt32Length);
  }
  BestCandidate<FirstPassTiling> first = PlanTilePass(round, segmentLength);
  const BestCandidate<FirstPassTiling> streaming = PlanStreamingSelect(round, segmentLength);
  first.Consider(streaming.value, streaming.cycles);
  if (segmentLength == round.length) {
    if (round.forced->Allows("select", false) && round.forced->Allows("merge", false))
      best.Consider({first.value, {}}, first.cycles);
  } else if (first.cycles + cost::kExchange < best.cycles) {
    const BestCandidate<MergeTiling> merge = PlanMerge(round, segmentLength, first.value.cores);
    best.Consider({first.value, merge.value}, (first.cycles + merge.cycles) * kExtraPassPenalty);
  }
}

// No segment is longer than `longest`.
BestCandidate<RowPlan> PlanRows(const Round& round, uint64_t longest) {
  BestCandidate<RowPlan> best;
  ConsiderSegments(best, round, longest);
  if (best.cycles < cost::kExchange || (best.Exists() && longest < kFewestCandidates)) return best;
  // Rows that are too long for a tile are cut to fit it, and few rows are cut to share the work more evenly.
  const uint64_t sorted = LongestSortedSegment(round);
  if (longest > sorted) ConsiderSegments(best, round, EvenPiece(longest, sorted, kRepeatWords));
  if (round.outer >= 2 * round.chip.cores) return best;
  for (uint64_t cuts = ScalarMax(round.chip.cores / round.outer, 3U); cuts >= 2; cuts = cuts * 2 / 3) {
    ConsiderSegments(best, round, ScalarMin(longest, RoundUp(CeilDiv(longest, cuts), kRepeatWords)));
  }
  return best;
}

struct Selection {
  TopKTiling tiling;
  uint32_t cores;
  uint64_t workspaceBytes;

  // Each part of the workspace starts on a cache line.
  uint64_t Take(uint64_t bytes) {
    const uint64_t start = workspaceBytes;
    workspaceBytes += RoundUp(bytes, kLineBytes);
    return start;
  }
};

// The sample selection has its regions among the even lists, and compacts them among the odd ones.
void LayOutWorkspace(Selection& selection, const Round& rows) {
  TopKTiling& tiling = selection.tiling;
  const auto takeArrays = [&](uint64_t perRow, uint32_t indexBytes) -> ArrayOffsets {
    return {selection.Take(rows.outer * perRow * rows.info.bytes), selection.Take(rows.outer * perRow * indexBytes)};
  };
  if (tiling.transposes) {
    selection.Take(rows.outer * tiling.rowPitch * rows.info.bytes);
    tiling.workspace.transposedResults = takeArrays(rows.k, rows.indexBytes);
  }
  const SampleSelectTiling& sample = tiling.sampleSelect;
  const uint64_t rowTasks = tiling.triesSampleSelect ? CeilDiv(rows.length, sample.segmentLength) : 0;
  if (tiling.triesSampleSelect) {
    tiling.workspace.candidateCounts = selection.Take(rows.outer * rowTasks * sizeof(CandidateCount));
    tiling.compact = SizeCompactPass(sample);
  }
  const Segments even = rows.CutInto(tiling.firstPass.segmentLength);
  const bool hasOdd = !tiling.merge.selectsAtOnce && even.Merged().Count() > 1;
  tiling.workspace.evenLists = takeArrays(
      ScalarMax(even.Count() > 1 ? even.ListedPerRow() : 0, rowTasks * sample.taskCapacity, sample.rowCapacity),
      even.ListIndexBytes());
  tiling.workspace.oddLists =
      takeArrays(ScalarMax(hasOdd ? even.Merged().ListedPerRow() : 0, sample.rowCapacity), even.ListIndexBytes());
}

// The other passes then seldom run, so they get no more cores than the sample selection starts.
void TrySampleSelect(BestCandidate<Selection>& plan, const Round& rows, Round fallback) {
  const MergeTiling merge = WidestMerge(rows);
  const BestCandidate<SampleSelectTiling> sample = PlanSampleSelect(rows, merge);
  if (!sample.Exists() || !rows.forced->Wants("sample-select", sample.cycles * kExtraPassPenalty < plan.cycles)) return;
  fallback.chip.cores = sample.value.cores;
  const RowPlan others = PlanRows(fallback, rows.length).value;
  TopKTiling& tiling = plan.value.tiling;
  tiling.firstPass = others.first;
  tiling.merge = others.merge;
  tiling.triesSampleSelect = true;
  tiling.sampleSelect = sample.value;
  tiling.candidateMerge = merge;
  plan.value.cores = sample.value.cores;
  plan.cycles = sample.cycles * kExtraPassPenalty;
}

void AddTranspositions(BestCandidate<Selection>& plan, const Round& whole) {
  TopKTiling& t = plan.value.tiling;
  const uint32_t bytes = whole.info.bytes;
  const uint32_t listIndexBytes = whole.CutInto(1).ListIndexBytes();
  const double work = 2 * cost::Work(ToDouble(t.roundOuter * t.roundInner * whole.length * bytes), 0) +
                      2 * cost::Write(ToDouble(t.roundOuter * whole.k), t.roundInner * bytes, whole.inner * bytes);
  const Chip chip{ScalarMax(plan.value.cores, cost::BestCores(whole.chip, work)), whole.chip.ubBytes};
  // Rows of whole sectors are written faster. The iterative argmax cannot skip padding.
  const bool pads = t.transposedLength * bytes >= cost::kSectorBytes && !t.firstPass.tiles.tile.HasLanePerRow();
  const auto inUnitsOf = [&](uint32_t unit) {
    t.rowPitch = RoundUp(t.transposedLength, unit);
    return PlanTranspose(chip,
                         {t.roundOuter, t.transposedLength, t.roundInner, whole.inner, t.rowPitch, bytes, bytes, unit});
  };
  auto input = inUnitsOf(pads ? cost::kSectorBytes / bytes : 1);
  if (!input.Exists()) input = inUnitsOf(1);
  const auto values = PlanTranspose(chip, {t.roundOuter, t.roundInner, whole.k, whole.k, whole.inner, bytes, bytes, 1});
  const auto indices = PlanTranspose(
      chip, {t.roundOuter, t.roundInner, whole.k, whole.k, whole.inner, listIndexBytes, whole.indexBytes, 1});
  t.transposes = true;
  t.transposeInput = input.value;
  t.transposeValues = values.value;
  t.transposeIndices = indices.value;
  plan.cycles += cost::Start(chip.cores) - cost::Start(plan.value.cores);
  plan.value.cores = chip.cores;
  plan.cycles += ToDouble(CeilDiv(whole.length, t.transposedLength)) * (input.cycles + 2 * cost::kSyncAll) +
                 values.cycles + indices.cycles;
}

// Works on `roundOuter` x `roundInner` rows at a time, and transposes at most `longest` positions at a time.
BestCandidate<Selection> PlanRounds(const Round& whole, uint64_t roundOuter, uint64_t roundInner, uint64_t longest) {
  const ForcedStrategy unforced;
  Round rows = whole;
  rows.outer = roundOuter * roundInner;
  rows.inner = 1;
  if (whole.inner > 1) rows.indexBytes = whole.CutInto(1).ListIndexBytes();
  Round fallback = rows;
  if (whole.forced->Wants("sample-select", false)) fallback.forced = &unforced;
  const BestCandidate<RowPlan> rowPlan = PlanRows(fallback, longest);
  BestCandidate<Selection> plan;
  if (!rowPlan.Exists()) return plan;
  TopKTiling& tiling = plan.value.tiling;
  tiling.roundOuter = roundOuter;
  tiling.roundInner = roundInner;
  tiling.firstPass = rowPlan.value.first;
  tiling.merge = rowPlan.value.merge;
  tiling.transposedLength = longest == whole.length ? longest : RoundDown(longest, tiling.firstPass.segmentLength);
  tiling.rowPitch = whole.length;
  plan.value.cores = tiling.firstPass.cores;
  plan.cycles = rowPlan.cycles;
  if (longest == whole.length && whole.forced->Wants("sample-select", plan.cycles > 3 * cost::kExchange))
    TrySampleSelect(plan, rows, fallback);
  if (whole.inner > 1) AddTranspositions(plan, whole);
  LayOutWorkspace(plan.value, rows);
  const uint64_t rounds = CeilDiv(whole.outer, roundOuter) * CeilDiv(whole.inner, roundInner);
  plan.cycles += ToDouble(rounds - 1) * (plan.cycles - cost::Start(plan.value.cores) + cost::kSyncAll);
  return plan;
}

// It takes one round if the workspace stays within its limit, and otherwise as many as keep it there.
BestCandidate<Selection> PlanAsRows(const Round& whole) {
  const BestCandidate<Selection> once = PlanRounds(whole, whole.outer, whole.inner, whole.length);
  const uint64_t limit = WorkspaceLimit(whole.chip);
  if (once.value.workspaceBytes <= limit) return once;
  const uint64_t rows = ScalarMax(limit / CeilDiv(once.value.workspaceBytes, whole.outer * whole.inner), 1U);
  const uint64_t unit = rows >= whole.chip.cores ? whole.chip.cores : 1;
  if (rows >= whole.inner)
    return PlanRounds(whole, EvenPiece(whole.outer, rows / whole.inner, whole.inner == 1 ? unit : 1), whole.inner,
                      whole.length);
  // Columns that do not fill a sector would waste traffic. So enough of them are transposed, a part of the axis at a
  // time.
  const uint64_t sector = cost::kSectorBytes / whole.info.bytes;
  uint64_t columnUnit = unit;  // If it can, a round writes whole sectors of the results.
  while (columnUnit % sector != 0 && 2 * columnUnit <= rows) columnUnit *= 2;
  const uint64_t columns = ScalarMin(whole.inner, EvenPiece(whole.inner, ScalarMax(rows, sector), columnUnit));
  const uint64_t longest = limit / (columns * whole.info.bytes);
  // Such a part has a segment for every core, and each segment should give fewer elements than it takes.
  const uint64_t cuts = CeilDiv(whole.chip.cores, columns);
  const bool inParts = whole.length > 2 * longest && ScalarMax(whole.k, kRepeatWords) * cuts < longest;
  return PlanRounds(whole, 1, columns, inParts ? EvenPiece(whole.length, longest, cuts * kRepeatWords) : whole.length);
}

BestCandidate<Selection> PlanSelection(const Round& whole) {
  BestCandidate<Selection> best;
  if (whole.inner > 1 && whole.forced->Allows("transpose", false)) {
    const BestCandidate<FirstPassTiling> tiles = PlanTilePass(whole, whole.length);
    Selection selection{};
    selection.tiling.firstPass = tiles.value;
    selection.cores = tiles.value.cores;
    best.Consider(selection, tiles.cycles);
    if (best.cycles < 2 * cost::kExchange || whole.forced->IsSet()) return best;
  }
  const BestCandidate<Selection> asRows = PlanAsRows(whole);
  best.Consider(asRows.value, asRows.cycles);
  return best;
}

std::string NameOf(const TopKTiling& tiling) {
  const FirstPassTiling& first = tiling.firstPass;
  std::string name = tiling.transposes ? "transpose+" : "";
  if (tiling.triesSampleSelect) return name + "sample-select";
  name += first.streams                      ? "streaming-select"
          : first.UsesNetwork()              ? "network"
          : first.tiles.tile.HasLanePerRow() ? "iterative-argmax"
          : first.tiles.levels > 0           ? "group-sort"
                                             : "sort";
  return first.segmentLength == tiling.length ? name : name + (tiling.merge.selectsAtOnce ? "+select" : "+merge");
}

uint32_t UbBytesOf(const TopKTiling& t) {
  return ToU32(std::max({BufferBytes(t.firstPass), BufferBytes(t.merge), BufferBytes(t.sampleSelect),
                         BufferBytes(t.compact), BufferBytes(t.candidateMerge), BufferBytes(t.transposeInput),
                         BufferBytes(t.transposeValues), BufferBytes(t.transposeIndices)}));
}

}  // namespace
}  // namespace top_k

Plan<TopKTiling> PlanTopKSelection(const TopKProblem& problem, const Chip& chip, const ForcedStrategy& forced) {
  using namespace top_k;
  const AxisProblem& axis = problem.axis;
  const Round whole{InfoOf(axis.type),
                    InfoOf(axis.indexType).bytes,
                    static_cast<uint64_t>(axis.outer),
                    static_cast<uint64_t>(axis.length),
                    static_cast<uint64_t>(axis.inner),
                    static_cast<uint64_t>(problem.k),
                    chip,
                    &forced};
  BestCandidate<Selection> best = PlanSelection(whole);
  if (!best.Exists()) return {};
  TopKTiling& tiling = best.value.tiling;
  tiling.outer = whole.outer;
  tiling.length = whole.length;
  tiling.inner = whole.inner;
  tiling.k = whole.k;
  tiling.findMax = axis.getMax;
  const bool hasPasses = best.value.workspaceBytes > 0;
  return {
      {NameOf(tiling), best.value.cores, UbBytesOf(tiling), best.value.workspaceBytes, hasPasses ? 1U : 0U, hasPasses},
      tiling};
}

Plan<ArgTopKTiling> PlanTopK(const TopKProblem& problem, const Chip& chip, const ForcedStrategy& forced) {
  const AxisProblem& axis = problem.axis;
  // ArgMinMax lets NaN win in both directions, but here NaN is the greatest.
  if (problem.k == 1 && (axis.getMax || InfoOf(axis.type).IsInteger()) && forced.Wants("argmax")) {
    Plan<ArgTiling> search = PlanArg({axis, false}, chip);
    search.launch.strategy = search.launch.syncsCores ? "argmax+merge" : "argmax";
    search.launch.tilingKey += kFirstSearchKey;
    return {search.launch, {{}, search.tiling}};
  }
  const Plan<TopKTiling> selection = PlanTopKSelection(problem, chip, forced);
  return {selection.launch, {selection.tiling, {}}};
}

}  // namespace ascend_reduce
