#include "operator.h"

namespace ascend_reduce {

bool SoftmaxTopKOperator::Validate(const Operands& operands, Problem* problem, Verdict* verdict) {
  TopKProblem& selection = problem->selection;
  int64_t indexType = 0;
  if (!CheckFloatRows(operands, verdict) || !ReadAttribute(operands, kK, &selection.k, verdict) ||
      !ReadAttribute(operands, kRenormalize, &problem->renormalize, verdict) ||
      !ReadAttribute(operands, kIndexType, &indexType, verdict) || !CheckIndexType(indexType, verdict) ||
      !CheckSearchedAxis(operands.X(), -1, &selection.axis, verdict) ||
      !CheckK(selection.k, selection.axis.length, verdict)) {
    return false;
  }
  selection.axis.getMax = true;
  if (verdict->axes != 0) verdict->output[__builtin_ctz(verdict->axes)] = selection.k;
  return CheckBytes(verdict->output, verdict->indexType, verdict);
}

}  // namespace ascend_reduce
