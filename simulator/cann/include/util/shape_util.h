// Tests for shapes that a graph does not know yet, and the values of inputs that the host may read.
#pragma once

#include <algorithm>
#include <cstdint>

#include "exe_graph/runtime/tensor.h"
#include "log/log.h"

namespace Ops::Base {

inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape({ge::UNKNOWN_DIM_NUM}); }
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

inline bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) > 0;
}
inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetDimNum(rank);
  std::fill_n(&shape[0], rank, ge::UNKNOWN_DIM);
}

template <class Rank, class Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
  const auto axes = static_cast<int64_t>(rank);
  return axis == 0 || (static_cast<int64_t>(axis) >= -axes && static_cast<int64_t>(axis) < axes);
}

// Makes a shape whose sizes are the tensor's values.
template <class T>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape) {
  const T* values = tensor->GetData<T>();
  OP_CHECK_IF(values == nullptr, OP_LOGE("", "the input is not declared as one whose values the host reads"),
              return false);
  shape.SetScalar();
  for (int64_t i = 0; i < tensor->GetShapeSize(); ++i) shape.AppendDim(values[i]);
  return true;
}

template <class Context>
bool GetConstIntToShape(Context* context, int64_t input, gert::Shape& shape) {
  const gert::Tensor* tensor = context->GetInputTensor(input);
  switch (tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType()) {
    case ge::DT_INT32:
      return GetValueToShape<int32_t>(tensor, shape);
    case ge::DT_UINT32:
      return GetValueToShape<uint32_t>(tensor, shape);
    case ge::DT_INT64:
    case ge::DT_UINT64:
      return GetValueToShape<int64_t>(tensor, shape);
    default:
      return false;
  }
}

template <class Context, class T>
bool GetConstInt(Context* context, int64_t input, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, input, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

}  // namespace Ops::Base
