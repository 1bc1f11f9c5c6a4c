// The tiling callback, for any operator. It validates the call, runs the planner, and gives the plan to CANN.
// It must check everything again, because an aclnn call runs no inference.
#pragma once

#include "../planner/plan.h"
#include "checks.h"
#include "register/op_def_registry.h"

namespace ascend_reduce {

// What `ar.plan` shows.
struct Explanation {
  LaunchPlan launch;
  Description description;
};

Chip ReadChip(const gert::TilingContext& context);

ge::graphStatus SetLaunch(gert::TilingContext* context, const LaunchPlan& launch);

template <class Tiling>
ge::graphStatus SetPlan(gert::TilingContext* context, const Plan<Tiling>& plan) {
  Tiling* data = context->GetTilingData<Tiling>();
  if (data == nullptr) return ge::GRAPH_FAILED;
  *data = plan.tiling;
  return SetLaunch(context, plan.launch);
}

// For tests. All later calls take the strategy that is set here, and fail if it cannot serve them. Change it only while
// no call is being tiled.
ForcedStrategy& StrategyForTests();

bool CheckStrategy(const LaunchPlan& launch, Verdict* verdict);

template <class Operator>
ge::graphStatus Tile(gert::TilingContext* context) {
  if (context == nullptr || context->GetPlatformInfo() == nullptr) return ge::GRAPH_FAILED;
  const Chip chip = ReadChip(*context);
  const Operands operands = ReadOperands(*context);
  typename Operator::Problem problem{};
  Verdict verdict;
  const bool valid = Operator::Validate(operands, &problem, &verdict) &&
                     CheckLaunchSize(*operands.X().shape, &verdict) && CheckOutputs(*context, operands.X(), &verdict) &&
                     CheckChip(chip, Operator::kMinUbBytes, &verdict);
  if (!valid) return Report(*context, verdict);
  const auto plan = Operator::MakePlan(problem, chip, StrategyForTests());
  return CheckStrategy(plan.launch, &verdict) ? SetPlan(context, plan) : Report(*context, verdict);
}

// Describes the plan that Tile makes. Tile must have accepted the same context.
template <class Operator>
Explanation Explain(const gert::TilingContext& context) {
  typename Operator::Problem problem{};
  Verdict verdict;
  Operator::Validate(ReadOperands(context), &problem, &verdict);
  const auto plan = Operator::MakePlan(problem, ReadChip(context), StrategyForTests());
  return {plan.launch, Describe(plan)};
}

}  // namespace ascend_reduce
