// The host code of ArgTopK. ../operators.h explains the members.
#pragma once

#include "../common/tiling.h"
#include "../planner/arg_top_k/planner.h"

namespace ascend_reduce {

struct ArgTopKOperator {
  using Problem = TopKProblem;
  enum Attribute { kAxis, kGetMax, kIndexType };  // in the order of the definition
  static constexpr uint32_t kMinUbBytes = 32 * 1024;

  static void Define(ops::OpDef& op);
  static bool Validate(const Operands& operands, Problem* problem, Verdict* verdict);
  static TopKPlan MakePlan(const Problem& problem, const Chip& chip) { return PlanTopK(problem, chip); }
  static ge::graphStatus InferTypes(gert::InferDataTypeContext* context);
  static ShapeRange OutputRange(const ShapeRange& x, const Verdict& verdict);
};

// A TopKPlan holds the plans of two kernels, of which one runs. These take the place of the functions for a plain Plan.
inline ge::graphStatus SetPlan(gert::TilingContext* context, const TopKPlan& plan) {
  const LaunchPlan& launch = plan.searches ? plan.search.launch : plan.selection.launch;
  return SetPlan(context, Plan<ArgTopKTiling>{launch, {plan.selection.tiling, plan.search.tiling}});
}

inline Explanation ExplanationOf(const TopKPlan& plan) {
  return plan.searches ? ExplanationOf(plan.search) : ExplanationOf(plan.selection);
}

}  // namespace ascend_reduce
