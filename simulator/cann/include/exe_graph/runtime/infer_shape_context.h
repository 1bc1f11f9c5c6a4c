#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Tensor* GetInputTensor(size_t index) const { return Input(index); }
  const Tensor* GetRequiredInputTensor(size_t index) const { return Declared(index); }
  const Tensor* GetOptionalInputTensor(size_t index) const { return Declared(index); }
  const Tensor* GetDynamicInputTensor(size_t index, size_t member) const { return Declared(index, member); }
  const Shape* GetInputShape(size_t index) const { return ShapeOf(Input(index)); }
  const Shape* GetRequiredInputShape(size_t index) const { return ShapeOf(Declared(index)); }
  const Shape* GetOptionalInputShape(size_t index) const { return ShapeOf(Declared(index)); }
  const Shape* GetDynamicInputShape(size_t index, size_t member) const { return ShapeOf(Declared(index, member)); }
  Shape* GetOutputShape(size_t index) { return Output(index) ? &Output(index)->MutableStorageShape() : nullptr; }

 private:
  static const Shape* ShapeOf(const Tensor* tensor) { return tensor ? &tensor->GetStorageShape() : nullptr; }
};

}  // namespace gert
