// The host code of ReduceMax and ReduceMin, which differ only in their kernels. ../operators.h explains the members.
#pragma once

#include "../common/checks.h"
#include "../planner/reduce/planner.h"

namespace ascend_reduce {

struct ReduceOperator {
  using Problem = ReduceProblem;
  enum Attribute { kKeepDims, kNoopWithEmptyAxes };  // in the order of the definition
  static constexpr uint32_t kMinUbBytes = 16 * 1024;

  static void Define(ops::OpDef& op);
  static bool Validate(const Operands& operands, Problem* problem, Verdict* verdict);
  static Plan<ReduceTiling> MakePlan(const Problem& problem, const Chip& chip, const ForcedStrategy& forced) {
    return PlanReduce(problem, chip, forced);
  }
  static ge::graphStatus InferTypes(gert::InferDataTypeContext* context);
  static ShapeRange OutputRange(const ShapeRange& x, const Verdict& verdict);
};

}  // namespace ascend_reduce
