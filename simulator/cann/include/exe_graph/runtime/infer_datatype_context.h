#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return TypeOf(Input(index)); }
  ge::DataType GetRequiredInputDataType(size_t index) const { return TypeOf(Declared(index)); }
  ge::DataType GetOptionalInputDataType(size_t index) const { return TypeOf(Declared(index)); }
  ge::DataType GetDynamicInputDataType(size_t index, size_t member) const { return TypeOf(Declared(index, member)); }
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(Output(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (Output(index) == nullptr) return ge::GRAPH_FAILED;
    Output(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType TypeOf(const Tensor* tensor) { return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED; }
};

}  // namespace gert
