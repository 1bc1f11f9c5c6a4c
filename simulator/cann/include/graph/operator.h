// A node of a graph. Only the callbacks that choose a kernel for a graph get one, and they never run here.
#pragma once

#include <cstdint>

#include "graph/ascend_string.h"
#include "graph/ge_error_codes.h"
#include "graph/tensor.h"

namespace ge {

// It describes a node that has no tensors and no attributes.
class Operator {
 public:
  template <class IndexOrName>
  TensorDesc GetInputDesc(const IndexOrName& /*input*/) const {
    return {};
  }
  template <class IndexOrName>
  TensorDesc GetOutputDesc(const IndexOrName& /*output*/) const {
    return {};
  }
  TensorDesc GetInputDescByName(const char* /*name*/) const { return {}; }
  TensorDesc GetOutputDescByName(const char* /*name*/) const { return {}; }
  size_t GetInputsSize() const { return 0; }
  size_t GetOutputsSize() const { return 0; }

  graphStatus GetName(AscendString& /*name*/) const { return GRAPH_FAILED; }
  graphStatus GetOpType(AscendString& /*type*/) const { return GRAPH_FAILED; }
  template <class Name, class Value>
  graphStatus GetAttr(const Name& /*name*/, Value& /*value*/) const {
    return GRAPH_FAILED;
  }
};

}  // namespace ge
