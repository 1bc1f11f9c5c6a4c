#include "tiling.h"

#include <string>
#include <type_traits>

#include "planner/arg_min_max/planner.h"
#include "planner/arg_top_k/planner.h"
#include "planner/reduce/planner.h"
#include "tiling/platform/platform_ascendc.h"
#include "validate.h"

namespace ascend_reduce {
namespace {

// Every block of a kernel that calls SyncAll must start at once, or two streams can deadlock.
constexpr uint32_t kScheduleAllAtOnce = 1;

Chip ReadChip(const gert::TilingContext& context) {
  const platform_ascendc::PlatformAscendC platform(context.GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  return {platform.GetCoreNumAiv(), static_cast<uint32_t>(ubBytes)};
}

ge::DataType IndexType(const ReduceProblem& /*problem*/) { return ge::DT_UNDEFINED; }

template <class Problem>
ge::DataType IndexType(const Problem& problem) {
  return problem.axis.indexType;
}

ge::graphStatus SetLaunch(gert::TilingContext* context, const LaunchPlan& launch) {
  size_t* workspace = context->GetWorkspaceSizes(1);
  if (workspace == nullptr) return ge::GRAPH_FAILED;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const bool needsWorkspace = launch.workspaceBytes > 0 || launch.syncsCores;
  *workspace = needsWorkspace ? platform.GetLibApiWorkSpaceSize() + launch.workspaceBytes : 0;
  const bool set = context->SetBlockDim(launch.blockDim) == ge::GRAPH_SUCCESS &&
                   context->SetTilingKey(launch.tilingKey) == ge::GRAPH_SUCCESS &&
                   (!launch.syncsCores || context->SetScheduleMode(kScheduleAllAtOnce) == ge::GRAPH_SUCCESS);
  return set ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

template <class Tiling>
ge::graphStatus SetPlan(gert::TilingContext* context, const Plan<Tiling>& plan) {
  Tiling* data = context->GetTilingData<Tiling>();
  if (data == nullptr) return ge::GRAPH_FAILED;
  *data = plan.tiling;
  return SetLaunch(context, plan.launch);
}

ge::graphStatus SetPlan(gert::TilingContext* context, const TopKPlan& plan) {
  const LaunchPlan& launch = plan.searches ? plan.search.launch : plan.selection.launch;
  return SetPlan(context, Plan<ArgTopKTiling>{launch, {plan.selection.tiling, plan.search.tiling}});
}

template <class Tiling>
Explanation ExplanationOf(const Plan<Tiling>& plan) {
  return {plan.launch, Describe(plan)};
}

Explanation ExplanationOf(const TopKPlan& plan) {
  return plan.searches ? ExplanationOf(plan.search) : ExplanationOf(plan.selection);
}

template <class Problem, class Planned>
ge::graphStatus Tile(gert::TilingContext* context, Validated<Problem> (*validate)(const Operands&),
                     Planned (*planner)(const Problem&, const Chip&)) {
  if (context == nullptr || context->GetPlatformInfo() == nullptr) return ge::GRAPH_FAILED;
  const Chip chip = ReadChip(*context);
  Validated<Problem> verdict = validate(ReadOperands(*context));
  ValidateOutputs(*context, IndexType(verdict.problem), &verdict);
  ValidateChip(chip, std::is_same<Problem, TopKProblem>::value, &verdict);
  if (verdict.error != ErrorKind::kNone) return Report(*context, verdict);
  return SetPlan(context, planner(verdict.problem, chip));
}

template <class Problem, class Planned>
Explanation Explain(const gert::TilingContext& context, Validated<Problem> (*validate)(const Operands&),
                    Planned (*planner)(const Problem&, const Chip&)) {
  return ExplanationOf(planner(validate(ReadOperands(context)).problem, ReadChip(context)));
}

}  // namespace

bool ValidateChip(const Chip& chip, bool forTopK, Verdict* verdict) {
  constexpr uint32_t kMinTopKUbBytes = 32 * 1024;
  const uint32_t leastUbBytes = forTopK ? kMinTopKUbBytes : kMinUbBytes;
  if (chip.cores > 0 && chip.ubBytes >= leastUbBytes) return true;
  verdict->error = ErrorKind::kValue;
  verdict->message = chip.cores == 0 ? "the chip has no vector cores"
                                     : "ub_bytes is " + std::to_string(chip.ubBytes) +
                                           ", but this operator needs at least " + std::to_string(leastUbBytes);
  return false;
}

ge::graphStatus TileReduce(gert::TilingContext* context) { return Tile(context, ValidateReduce, PlanReduce); }
Explanation ExplainReduce(const gert::TilingContext& context) { return Explain(context, ValidateReduce, PlanReduce); }

ge::graphStatus TileArg(gert::TilingContext* context) { return Tile(context, ValidateArg, PlanArg); }
Explanation ExplainArg(const gert::TilingContext& context) { return Explain(context, ValidateArg, PlanArg); }

ge::graphStatus TileTopK(gert::TilingContext* context) { return Tile(context, ValidateTopK, PlanTopK); }
Explanation ExplainTopK(const gert::TilingContext& context) { return Explain(context, ValidateTopK, PlanTopK); }

}  // namespace ascend_reduce
