#include "planner.h"

#include "chooser.h"

namespace ascend_reduce {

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
  const BestCandidate<ArgPass> best = PassChooser(search, chip, forced).Choose();
  if (!best.Exists()) return {};
  const ArgPass& pass = tiling.mainPass = best.value;
  LaunchPlan launch{NameOf(pass), pass.cores, 0, 0, pass.parts > 1 ? 1U : 0U, pass.parts > 1};
  if (pass.rows.approximate) {
    search.role = Role::kFallback;
    search.outer = CeilDiv(search.outer, pass.cores);
    tiling.secondPass = PassChooser(search, {1, chip.ubBytes}, {}).Choose().value;
  } else if (pass.method == ArgMethod::kListChunks) {
    tiling.secondPass = ChunkSearchAfter(pass, search);
    launch.strategy += "+" + NameOf(tiling.secondPass);
    launch.workspaceBytes = pass.outer * pass.Steps() * KeyLaneOf(info).bytes;
  } else if (pass.parts > 1) {
    const uint64_t winners = pass.outer * pass.parts * pass.inner;
    search.role = Role::kMerge;
    search.length = pass.parts;
    tiling.secondPass = PassChooser(search, {pass.cores, chip.ubBytes}, {}).Choose().value;
    tiling.positionsOffset = RoundUp(winners * info.bytes, kLineBytes);
    launch.strategy += "+merge";
    launch.workspaceBytes = tiling.positionsOffset + winners * kWordBytes;
  }
  launch.ubBytes = ToU32(ScalarMax(BufferBytes(pass), BufferBytes(tiling.secondPass)));
  return {launch, tiling};
}

}  // namespace ascend_reduce
