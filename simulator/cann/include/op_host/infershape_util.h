// Shape inference for the three common kinds of operators. Every size is known here.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "exe_graph/runtime/infer_shape_context.h"
#include "util/shape_util.h"

namespace Ops::Base {

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

inline bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output) {
  gert::Shape result;
  for (const gert::Shape* input : inputs) {
    while (result.GetDimNum() < input->GetDimNum()) result.AppendDim(1);
  }
  for (const gert::Shape* input : inputs) {
    for (size_t axis = 0; axis < input->GetDimNum(); ++axis) {
      int64_t& size = result[result.GetDimNum() - input->GetDimNum() + axis];
      if (size == 1) size = (*input)[axis];
      OP_CHECK_IF((*input)[axis] != 1 && (*input)[axis] != size,
                  OP_LOGE("", "the shapes %s do not broadcast", ToString(inputs).c_str()), return false);
    }
  }
  *output = result;
  return !inputs.empty();
}

inline bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* output) {
  return BroadcastShape({first, second}, output);
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t count) {
  std::vector<const gert::Shape*> inputs;
  for (size_t i = 0; i < count; ++i) {
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(i));
    inputs.push_back(context->GetInputShape(i));
  }
  return BroadcastShape(inputs, context->GetOutputShape(0)) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* input, const T* axes, int32_t count, bool keep, gert::Shape* output) {
  const auto rank = static_cast<int64_t>(input->GetDimNum());
  OP_CHECK_IF(!std::all_of(axes, axes + count, [&](T axis) { return CheckAxisBounds(rank, axis); }),
              OP_LOGE("", "an axis is out of bounds for the shape %s", ToString(*input).c_str()),
              return ge::GRAPH_FAILED);
  gert::Shape result;
  for (int64_t at = 0; at < rank; ++at) {
    const bool reduced = std::any_of(axes, axes + count, [&](int64_t axis) { return (axis + rank) % rank == at; });
    if (keep || !reduced) result.AppendDim(reduced ? 1 : (*input)[at]);
  }
  *output = result;
  return ge::GRAPH_SUCCESS;
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* input, const gert::Tensor* axes, int32_t count, bool keep,
                           gert::Shape* output) {
  return ReduceDims(input, axes->GetData<T>(), count, keep, output);
}

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
  return ReduceDims(input, axes, count, true, output);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output) {
  return ReduceDims(input, axes, count, false, output);
}

// The second input has the axes, and the first attribute says whether they are kept.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const bool* keep = context->GetAttrs()->GetBool(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, keep);
  gert::Shape axes;
  if (!GetConstIntToShape(context, 1, axes)) return ge::GRAPH_FAILED;
  return ReduceDims(context->GetInputShape(0), &axes[0], static_cast<int32_t>(axes.GetDimNum()), *keep,
                    context->GetOutputShape(0));
}

}  // namespace Ops::Base
