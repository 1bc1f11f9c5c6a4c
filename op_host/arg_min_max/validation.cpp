#include <string>

#include "operator.h"

namespace ascend_reduce {
namespace {

bool RefuseEmptyAxis(const gert::Shape& shape, Verdict* verdict) {
  const std::string reason = "is empty, but an index needs an axis of length 1 or more";
  // An x of rank 1 may be a flattened one. Its axis and its shape would then mean nothing to the caller.
  if (shape.GetDimNum() == 1) return RefuseArgument(verdict, ErrorKind::kValue, "x", reason);
  return Refuse(verdict, ErrorKind::kValue,
                "axis " + std::to_string(__builtin_ctz(verdict->axes)) + " of shape " + Text(shape) + " " + reason);
}

}  // namespace

bool ArgMinMaxOperator::Validate(const Operands& operands, Problem* problem, Verdict* verdict) {
  int64_t axis = 0;
  int64_t indexType = 0;
  bool keepDims = false;
  if (!CheckX(operands, verdict) || !ReadAttribute(operands, kAxis, &axis, verdict) ||
      !ReadAttribute(operands, kGetMax, &problem->axis.getMax, verdict) ||
      !ReadAttribute(operands, kKeepDims, &keepDims, verdict) ||
      !ReadAttribute(operands, kSelectLastIndex, &problem->selectLastIndex, verdict) ||
      !ReadAttribute(operands, kIndexType, &indexType, verdict) || !CheckIndexType(indexType, verdict) ||
      !CheckSearchedAxis(operands.X(), axis, &problem->axis, verdict)) {
    return false;
  }
  const gert::Shape& shape = *operands.X().shape;
  if (problem->axis.length == 0) return RefuseEmptyAxis(shape, verdict);
  verdict->output = ReducedShape(shape, verdict->axes, keepDims);
  return CheckBytes(verdict->output, verdict->indexType, verdict);
}

}  // namespace ascend_reduce
