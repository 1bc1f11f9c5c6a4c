#include <string>

#include "operator.h"

namespace ascend_reduce {

using std::to_string;

bool ArgTopKOperator::Validate(const Operands& operands, Problem* problem, Verdict* verdict) {
  int64_t axis = 0;
  int64_t indexType = 0;
  Integers k{};
  if (!CheckX(operands, verdict) || !ReadAttribute(operands, kAxis, &axis, verdict) ||
      !ReadAttribute(operands, kGetMax, &problem->axis.getMax, verdict) ||
      !ReadAttribute(operands, kIndexType, &indexType, verdict) || !CheckIndexType(indexType, verdict) ||
      !CheckSearchedAxis(operands.X(), axis, &problem->axis, verdict) ||
      !ReadIntegers(operands.inputs[1], "k", &k, verdict)) {
    return false;
  }
  if (k.count != 1 && k.count != -1) {
    return RefuseArgument(verdict, ErrorKind::kValue, "k",
                          "has " + to_string(k.count) + " elements, but must have one");
  }
  problem->k = verdict->integersKnown ? k[0] : ge::UNKNOWN_DIM;
  if (verdict->integersKnown && !CheckK(problem->k, problem->axis.length, verdict)) return false;
  if (verdict->axes != 0) verdict->output[__builtin_ctz(verdict->axes)] = problem->k;
  return CheckBytes(verdict->output, verdict->indexType, verdict);
}

}  // namespace ascend_reduce
