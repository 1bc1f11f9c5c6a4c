#include <string>

#include "operator.h"

namespace ascend_reduce {
namespace {

// Sets what can be known of the output when the values of the axes are unknown. `axisCount` may be unknown too.
bool SetOutputForUnknownAxes(const gert::Shape& shape, int64_t axisCount, bool keepDims, Verdict* verdict) {
  const int64_t rank = static_cast<int64_t>(shape.GetDimNum());
  if (axisCount > rank) {
    return RefuseArgument(
        verdict, ErrorKind::kValue, "axes",
        "has " + std::to_string(axisCount) + " entries, but x has only " + std::to_string(rank) + " axes");
  }
  if (keepDims) {
    for (int64_t axis = 0; axis < rank; ++axis) verdict->output.AppendDim(shape[axis] == 1 ? 1 : ge::UNKNOWN_DIM);
  } else if (axisCount < 0) {
    verdict->output.AppendDim(ge::UNKNOWN_DIM_NUM);
  } else {
    for (int64_t axis = axisCount; axis < rank; ++axis) verdict->output.AppendDim(ge::UNKNOWN_DIM);
  }
  return true;
}

}  // namespace

bool ReduceOperator::Validate(const Operands& operands, Problem* problem, Verdict* verdict) {
  bool keepDims = false;
  bool noopWithEmptyAxes = false;
  Integers axes{};
  if (!CheckX(operands, verdict) || !ReadIntegers(operands.inputs[1], "axes", &axes, verdict) ||
      !ReadAttribute(operands, kKeepDims, &keepDims, verdict) ||
      !ReadAttribute(operands, kNoopWithEmptyAxes, &noopWithEmptyAxes, verdict)) {
    return false;
  }
  const gert::Shape& shape = *operands.X().shape;
  if (RankIsUnknown(shape)) {
    verdict->output = shape;
    return true;
  }
  if (!verdict->integersKnown) return SetOutputForUnknownAxes(shape, axes.count, keepDims, verdict);
  for (int64_t i = 0; i < axes.count; ++i) {
    if (!AddAxis("axes: axis ", axes[i], shape, verdict)) return false;
  }
  if (axes.count == 0 && !noopWithEmptyAxes) verdict->axes = (1U << shape.GetDimNum()) - 1;
  verdict->output = ReducedShape(shape, verdict->axes, keepDims);

  problem->type = operands.X().type;
  problem->rank = shape.GetDimNum();
  problem->reduced = verdict->axes;
  for (size_t axis = 0; axis < problem->rank; ++axis) problem->sizes[axis] = shape[axis];
  return true;
}

}  // namespace ascend_reduce
