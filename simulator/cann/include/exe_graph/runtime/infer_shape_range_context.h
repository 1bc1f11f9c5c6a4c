#pragma once

#include <vector>

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

using TensorRange = Range<Tensor>;

class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  // The two calls differ only in their shapes: the smallest, and the largest, in which -1 is no limit.
  InferShapeRangeContext(const char* type, const ascend_sim::OperatorCall& min, const ascend_sim::OperatorCall& max)
      : ExtendedKernelContext(type, max) {
    for (size_t i = 0; i < max.inputs.size; ++i) {
      tensors_.emplace_back(&min.inputs[i], &max.inputs[i]);
      inputs_.emplace_back(&min.inputs[i].MutableStorageShape(), &max.inputs[i].MutableStorageShape());
    }
    for (size_t i = 0; i < max.outputs.size; ++i) {
      outputs_.emplace_back(&min.outputs[i].MutableStorageShape(), &max.outputs[i].MutableStorageShape());
    }
  }

  const TensorRange* GetInputTensorRange(size_t index) const { return Input(index) ? &tensors_[index] : nullptr; }
  const Range<Shape>* GetInputShapeRange(size_t index) const { return Input(index) ? &inputs_[index] : nullptr; }
  const Range<Shape>* GetDynamicInputShapeRange(size_t index, size_t member) const {
    return Declared(index, member) ? &inputs_[Declared(index, member) - Input(0)] : nullptr;
  }
  const Range<Shape>* GetRequiredInputShapeRange(size_t index) const { return GetDynamicInputShapeRange(index, 0); }
  const Range<Shape>* GetOptionalInputShapeRange(size_t index) const { return GetDynamicInputShapeRange(index, 0); }
  Range<Shape>* GetOutputShapeRange(size_t index) { return Output(index) ? &outputs_[index] : nullptr; }

 private:
  std::vector<TensorRange> tensors_;
  std::vector<Range<Shape>> inputs_;
  std::vector<Range<Shape>> outputs_;
};

}  // namespace gert
