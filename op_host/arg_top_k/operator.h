// The host code of ArgTopK. ../operators.h explains the members.
#pragma once

#include "../common/checks.h"
#include "../planner/arg_top_k/planner.h"

namespace ascend_reduce {

struct ArgTopKOperator {
  using Problem = TopKProblem;
  enum Attribute { kAxis, kGetMax, kIndexType };  // in the order of the definition
  static constexpr uint32_t kMinUbBytes = 32 * 1024;

  static void Define(ops::OpDef& op);
  static bool Validate(const Operands& operands, Problem* problem, Verdict* verdict);
  static Plan<ArgTopKTiling> MakePlan(const Problem& problem, const Chip& chip, const ForcedStrategy& forced) {
    return PlanTopK(problem, chip, forced);
  }
  static ge::graphStatus InferTypes(gert::InferDataTypeContext* context);
  static ShapeRange OutputRange(const ShapeRange& x, const Verdict& verdict);
};

}  // namespace ascend_reduce
