#include <string>

#include "operator.h"

namespace ascend_reduce {
namespace {

using std::to_string;

// `length` is that of the searched axis, or -1 if it is unknown.
bool CheckK(int64_t k, int64_t length, Verdict* verdict) {
  if (k >= 0 && (length < 0 || k <= length)) return true;
  const std::string allowed = length < 0 ? "at least 0" : "in [0, " + to_string(length) + "], the axis's length";
  return RefuseArgument(verdict, ErrorKind::kValue, "k", "is " + to_string(k) + ", but must be " + allowed);
}

}  // namespace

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
