#include "planner.h"

#include "chooser.h"

namespace ascend_reduce {
namespace arg {
namespace {

// The exact search of what `firstTry` leaves undecided on one core: some rows, or one part of a row.
ArgPass FallbackAfter(const ArgPass& firstTry, PassProblem search, const Chip& chip) {
  search.role = Role::kFallback;
  search.outer = CeilDiv(search.outer, firstTry.cores);
  if (firstTry.parts > 1) {
    search.outer = 1;
    search.length = uint64_t{firstTry.partSteps} * firstTry.stepLength;
    search.indexBytes = kWordBytes;
  }
  return PassChooser(search, {1, chip.ubBytes}, {}).Choose().value;
}

// The first true of a bool row is its maximum, and the first false its minimum. One often comes early.
bool TriesRowHeads(const PassProblem& search, const BestCandidate<ArgPass>& exact, const ForcedStrategy& forced) {
  constexpr uint32_t kShortestRow = 512;
  return search.info.IsBool() && search.inner == 1 && !search.selectLast && search.length >= kShortestRow &&
         !exact.value.IsByColumns() && forced.Wants("row-heads", exact.cycles > cost::kLaunch);
}

}  // namespace
}  // namespace arg

Plan<ArgTiling> PlanArg(const ArgProblem& problem, const Chip& chip, const ForcedStrategy& forced) {
  using namespace arg;
  const AxisProblem& axis = problem.axis;
  const ElementInfo info = InfoOf(axis.type);
  PassProblem search{info,
                     InfoOf(axis.indexType).bytes,
                     static_cast<uint64_t>(axis.outer),
                     static_cast<uint64_t>(axis.length),
                     static_cast<uint64_t>(axis.inner),
                     problem.selectLastIndex,
                     Role::kMain};
  if (search.length == 1) {
    search.inner *= search.outer;
    search.outer = 1;
  }
  ArgTiling tiling{};
  tiling.findMax = axis.getMax;
  tiling.selectLast = problem.selectLastIndex;
  // The name "row-heads" says nothing about the search that may follow on each core.
  const ForcedStrategy forcedPass = forced.Name() == "row-heads" ? ForcedStrategy() : forced;
  PassChooser chooser(search, chip, forcedPass);
  const BestCandidate<ArgPass> best = chooser.Choose();
  if (!best.Exists()) return {};
  tiling.mainPass = best.value;
  const bool splits = best.value.parts > 1;
  if (best.value.rows.approximate) tiling.firstTry = best.value;
  if (TriesRowHeads(search, best, forced)) tiling.firstTry = chooser.RowHeads(splits ? 1 : best.value.cores);
  const bool headsComeExtra = splits && tiling.firstTry.rows.headsOnly;
  if (tiling.HasFirstTry() && !headsComeExtra) tiling.mainPass = FallbackAfter(tiling.firstTry, search, chip);
  const ArgPass& pass = tiling.SharedPass();
  LaunchPlan launch{(headsComeExtra ? "row-heads+" : "") + NameOf(pass), pass.cores, 0, 0, splits ? 1U : 0U, splits};
  if (pass.method == ArgMethod::kListChunks) {
    tiling.secondPass = ChunkSearchAfter(pass, search);
    launch.strategy += "+" + NameOf(tiling.secondPass);
    launch.workspaceBytes = pass.outer * pass.Steps() * KeyLaneOf(info).bytes;
  } else if (splits) {
    const uint64_t winners = pass.outer * pass.parts * pass.inner;
    search.role = Role::kMerge;
    search.length = pass.parts;
    tiling.secondPass = PassChooser(search, {pass.cores, chip.ubBytes}, {}).Choose().value;
    tiling.positionsOffset = RoundUp(winners * info.bytes, kLineBytes);
    launch.strategy += "+merge";
    launch.workspaceBytes = tiling.positionsOffset + winners * kWordBytes;
  }
  launch.ubBytes =
      ToU32(ScalarMax(BufferBytes(tiling.firstTry), BufferBytes(tiling.mainPass), BufferBytes(tiling.secondPass)));
  return {launch, tiling};
}

}  // namespace ascend_reduce
