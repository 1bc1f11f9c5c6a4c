// With axis=None, the shapes that a function takes and returns differ from those that its operator sees.
#pragma once

#include <algorithm>

#include "prepared_call.h"

namespace ascend_reduce::binding {

inline bool HasUnknownSize(const gert::Shape& shape) {
  return std::any_of(&shape[0], &shape[0] + shape.GetDimNum(), [](int64_t size) { return size < 0; });
}

// The shape of x as the operator sees it. A shape is checked before it is flattened, because no array may back it.
inline gert::Shape OperatorShape(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type) {
  if (!arguments.flatten) return shape;
  Operands operands{};
  operands.inputs[0] = {&shape, type, nullptr};
  Verdict verdict;
  if (!CheckX(operands, &verdict)) RaiseIfRefused(verdict);
  const int64_t count = shape.GetShapeSize();
  return {HasUnknownSize(shape) && count != 0 ? ge::UNKNOWN_DIM : count};
}

// The shape that the function returns, for an x of shape `shape`.
inline gert::Shape ResultShape(const CallArguments& arguments, const gert::Shape& shape, const PreparedCall& call) {
  if (!arguments.keepsRank) return call.OutputShape();
  return RankIsUnknown(shape) ? shape : ReducedShape(shape, ~0U, /*keepDims=*/true);
}

}  // namespace ascend_reduce::binding
