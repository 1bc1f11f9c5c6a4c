// Small functions on CANN's shapes.
#pragma once

#include <cstdint>
#include <string>

#include "register/op_def_registry.h"

namespace ascend_reduce {

inline bool RankIsUnknown(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM;
}

// Removes the axes whose bits are set in `axes`. With `keepDims`, it gives them size 1 instead.
inline gert::Shape ReducedShape(const gert::Shape& shape, uint32_t axes, bool keepDims) {
  gert::Shape reduced;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    const bool kept = (axes >> axis & 1U) == 0;
    if (kept || keepDims) reduced.AppendDim(kept ? shape[axis] : 1);
  }
  return reduced;
}

// The shape as a message shows it: "[8, 16]".
inline std::string Text(const gert::Shape& shape) {
  std::string text = "[";
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) text += (axis == 0 ? "" : ", ") + std::to_string(shape[axis]);
  return text + "]";
}

// The smallest and the largest shape that a tensor in a graph can have. A size of -1 in `max` means no limit.
// A size in `min` must never be too large: a graph removes its test for empty outputs if 0 is outside the range.
struct ShapeRange {
  gert::Shape min;
  gert::Shape max;
};

}  // namespace ascend_reduce
