// The host code of TopKTopP. ../operators.h explains the members.
#pragma once

#include "../common/checks.h"
#include "../planner/top_k_top_p/planner.h"

namespace ascend_reduce {

struct TopKTopPOperator {
  using Problem = TopKTopPProblem;
  static constexpr uint32_t kMinUbBytes = 32 * 1024;

  static void Define(ops::OpDef& op);
  static bool Validate(const Operands& operands, Problem* problem, Verdict* verdict);
  static Plan<TopKTopPTiling> MakePlan(const Problem& problem, const Chip& chip, const ForcedStrategy& forced) {
    return PlanTopKTopP(problem, chip, forced);
  }
  static ge::graphStatus InferTypes(gert::InferDataTypeContext* context);
  static ShapeRange OutputRange(const ShapeRange& x, const Verdict& verdict);
};

}  // namespace ascend_reduce
