#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const {
    return Input(index) ? Input(index)->GetDataType() : ge::DT_UNDEFINED;
  }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    if (Output(index) == nullptr) return ge::GRAPH_FAILED;
    Output(index)->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }
};

}  // namespace gert
