#include "planner.h"

#include "chooser.h"

namespace ascend_reduce {
namespace {

// Returns the bytes that the pass, or the search of its lists, allocates. The chooser's sizes are rough, so it gets
// less room until its choice fits.
uint32_t PlanPass(ArgPass& pass, const ArgShape& shape, const ArgType& type, const Chip& chip, ArgRole role) {
  const bool merges = role == ArgRole::kMerge;
  const uint32_t usable = UsableUbBytes(chip);
  for (uint32_t room = usable;; room -= room / 8) {
    pass = PassChooser(shape, type, chip, room, role).Choose();
    uint32_t bytes = SizeBuffers(pass, type, merges);
    if (pass.method == kArgWriteLists) {
      ArgPass search = ListSearchOf(pass);
      bytes = std::max(bytes, SizeBuffers(search, type, false));
    }
    if (bytes <= usable) return bytes;
  }
}

// Returns the bytes that the merge allocates.
uint32_t PlanMerge(Plan<ArgTiling>& plan, const ArgType& type, const Chip& chip) {
  ArgTiling& tiling = plan.tiling;
  const ArgPass& scan = tiling.scan;
  if (scan.method == kArgWriteLists) {
    tiling.second = ListSearchOf(scan);
    plan.launch.workspaceBytes = scan.outer * StepsOf(scan) * type.keyBytes;
    return SizeBuffers(tiling.second, type, false);
  }
  const uint64_t winners = scan.outer * scan.parts * scan.inner;
  tiling.positionsOffset = RoundUp(winners * type.bytes, kLineBytes);
  plan.launch.workspaceBytes = tiling.positionsOffset + winners * sizeof(int32_t);
  return PlanPass(tiling.second, {scan.outer, scan.parts, scan.inner, tiling.selectLast != 0}, type,
                  {scan.cores, chip.ubBytes}, ArgRole::kMerge);
}

const char* StrategyOf(const ArgPass& pass) {
  const bool split = pass.parts > 1;
  if (pass.method == kArgLongRows) return split ? "split-long-rows" : "long-rows";
  if (pass.method == kArgWriteLists) return "shared-long-rows";
  if (pass.method == kArgWindows) return pass.rounded != 0 ? "rounded-window-rows" : "window-rows";
  if (pass.method == kArgRows && pass.rounded != 0) return "rounded-rows";
  if (pass.method == kArgBlocks) return "block-rows";
  if (pass.method == kArgStrips) return "tiny-rows";
  if (pass.method == kArgRows) return pass.rows <= pass.directLanes ? "short-rows" : "grouped-rows";
  if (pass.rounded != 0) return split ? "split-sifted-rows" : "sifted-rows";
  if (pass.gatherRows == 1 && pass.wrapRows == 1) return split ? "split-wide-columns" : "wide-columns";
  if (pass.gatherRows == 1) return split ? "split-stacked-columns" : "stacked-columns";
  if (pass.wrapRows > 1) return split ? "split-narrow-columns" : "narrow-columns";
  return split ? "split-small-slabs" : "small-slabs";
}

}  // namespace

Plan<ArgTiling> PlanArg(const ArgProblem& problem, const Chip& chip) {
  const AxisProblem& axis = problem.axis;
  const ArgType type = ArgTypeOf(axis.type);
  ArgShape shape{static_cast<uint64_t>(axis.outer), static_cast<uint64_t>(axis.length),
                 static_cast<uint64_t>(axis.inner), problem.selectLastIndex};
  if (shape.length == 1) shape = {1, 1, shape.outer * shape.inner, false};

  Plan<ArgTiling> plan{};
  ArgTiling& tiling = plan.tiling;
  tiling.getMax = axis.getMax ? 1 : 0;
  tiling.selectLast = problem.selectLastIndex ? 1 : 0;
  plan.launch.ubBytes = PlanPass(tiling.scan, shape, type, chip, ArgRole::kScan);
  plan.launch.strategy = StrategyOf(tiling.scan);
  plan.launch.blockDim = tiling.scan.cores;
  if (HasRoundedRows(tiling.scan)) {
    shape.outer = CeilDiv(shape.outer, tiling.scan.cores);
    const uint32_t bytes = PlanPass(tiling.second, shape, type, {1, chip.ubBytes}, ArgRole::kExact);
    plan.launch.ubBytes = std::max(plan.launch.ubBytes, bytes);
  }
  if (tiling.scan.parts == 1) return plan;

  plan.launch.ubBytes = std::max(plan.launch.ubBytes, PlanMerge(plan, type, chip));
  plan.launch.tilingKey = 1;
  plan.launch.syncsCores = true;
  return plan;
}

}  // namespace ascend_reduce
