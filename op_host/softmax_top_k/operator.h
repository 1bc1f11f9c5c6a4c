// The host code of SoftmaxTopK. ../operators.h explains the members.
#pragma once

#include "../common/checks.h"
#include "../planner/softmax_top_k/planner.h"

namespace ascend_reduce {

struct SoftmaxTopKOperator {
  using Problem = SoftmaxTopKProblem;
  enum Attribute { kK, kRenormalize, kIndexType };  // in the order of the definition
  static constexpr uint32_t kMinUbBytes = 32 * 1024;

  static void Define(ops::OpDef& op);
  static bool Validate(const Operands& operands, Problem* problem, Verdict* verdict);
  static Plan<SoftmaxTopKTiling> MakePlan(const Problem& problem, const Chip& chip, const ForcedStrategy& forced) {
    return PlanSoftmaxTopK(problem, chip, forced);
  }
  static ge::graphStatus InferTypes(gert::InferDataTypeContext* context);
  static ShapeRange OutputRange(const ShapeRange& x, const Verdict& verdict);
};

}  // namespace ascend_reduce
