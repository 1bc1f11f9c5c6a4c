// The host code of ArgMinMax. ../operators.h explains the members.
#pragma once

#include "../common/checks.h"
#include "../planner/arg_min_max/planner.h"

namespace ascend_reduce {

struct ArgMinMaxOperator {
  using Problem = ArgProblem;
  enum Attribute { kAxis, kGetMax, kKeepDims, kSelectLastIndex, kIndexType };  // in the order of the definition
  static constexpr uint32_t kMinUbBytes = 16 * 1024;

  static void Define(ops::OpDef& op);
  static bool Validate(const Operands& operands, Problem* problem, Verdict* verdict);
  static Plan<ArgTiling> MakePlan(const Problem& problem, const Chip& chip, const ForcedStrategy& forced) {
    return PlanArg(problem, chip, forced);
  }
  static ge::graphStatus InferTypes(gert::InferDataTypeContext* context);
  static ShapeRange OutputRange(const ShapeRange& x, const Verdict& verdict);
};

}  // namespace ascend_reduce
