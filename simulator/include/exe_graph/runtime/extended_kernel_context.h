// What the contexts of all four host callbacks share.
#pragma once

#include <cstddef>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"
#include "graph/ge_error_codes.h"

namespace ascend_sim {

// A run of objects that somebody else owns.
template <class T>
struct Span {
  T* data;
  size_t size;

  T* begin() const { return data; }
  T* end() const { return data + size; }
  T& operator[](size_t index) const { return data[index]; }
  T* Find(size_t index) const { return index < size ? data + index : nullptr; }
};

// One call of an operator, with everything in the order of its declaration. An input whose values the host may read
// (ValueDepend) is placed kOnHost; placed on the device, it is not a constant.
struct Call {
  Span<gert::Tensor> inputs;
  Span<gert::Tensor> outputs;
  gert::RuntimeAttrs attributes;
};

}  // namespace ascend_sim

namespace gert {

class ExtendedKernelContext {
 public:
  ExtendedKernelContext(const char* type, const ascend_sim::Call& call) : type_(type), call_(call) {}

  const char* GetNodeType() const { return type_; }
  const char* GetNodeName() const { return type_; }
  const RuntimeAttrs* GetAttrs() const { return &call_.attributes; }
  size_t GetComputeNodeInputNum() const { return call_.inputs.size; }
  size_t GetComputeNodeOutputNum() const { return call_.outputs.size; }
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return Input(index); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }

 protected:
  Tensor* Input(size_t index) const { return call_.inputs.Find(index); }
  Tensor* Output(size_t index) const { return call_.outputs.Find(index); }

 private:
  const char* type_;
  ascend_sim::Call call_;
};

}  // namespace gert
