#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Tensor* GetInputTensor(size_t index) const { return Input(index); }
  const Shape* GetInputShape(size_t index) const { return Input(index) ? &Input(index)->GetStorageShape() : nullptr; }
  Shape* GetOutputShape(size_t index) { return Output(index) ? &Output(index)->MutableStorageShape() : nullptr; }
};

}  // namespace gert
