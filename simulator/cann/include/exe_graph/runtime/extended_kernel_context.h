// What the contexts of all four host callbacks share.
#pragma once

#include <cstddef>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"
#include "graph/ge_error_codes.h"

namespace gert {

// Which of a call's tensors one declared input or output stands for: none if it is optional and absent, and any number
// if it is dynamic.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}

  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

}  // namespace gert

namespace ascend_sim {

// A view of consecutive objects. It does not own them.
template <class T>
struct Span {
  T* data;
  size_t size;

  T* begin() const { return data; }
  T* end() const { return data + size; }
  T& operator[](size_t index) const { return data[index]; }
  T* Find(size_t index) const { return index < size ? data + index : nullptr; }
};

// A call's inputs, or its outputs.
struct Tensors : Span<gert::Tensor> {
  Span<const gert::AnchorInstanceInfo> declared = {};  // may be left empty if each declaration has one tensor

  size_t Declarations() const { return declared.size == 0 ? size : declared.size; }
  Span<gert::Tensor> Of(size_t declaration) const {
    if (declaration >= Declarations()) return {nullptr, 0};
    if (declared.size == 0) return {data + declaration, 1};
    return {data + declared[declaration].GetInstanceStart(), declared[declaration].GetInstanceNum()};
  }
};

// One call of an operator, with everything in the order of its declaration. An input whose values the host may read
// (ValueDepend) is placed kOnHost; placed on the device, it is not a constant.
struct OperatorCall {
  Tensors inputs;
  Tensors outputs;
  gert::RuntimeAttrs attributes;

  // The tensors of one declaration, counting the inputs and then the outputs.
  Span<gert::Tensor> Of(size_t parameter) const {
    return parameter < inputs.Declarations() ? inputs.Of(parameter) : outputs.Of(parameter - inputs.Declarations());
  }
};

}  // namespace ascend_sim

namespace gert {

// Describes one call of an operator.
class ComputeNodeInfo {
 public:
  ComputeNodeInfo(const char* type, const ascend_sim::OperatorCall& call) : type_(type), call_(call) {}

  const char* GetNodeType() const { return type_; }
  const char* GetNodeName() const { return type_; }
  const RuntimeAttrs* GetAttrs() const { return &call_.attributes; }
  size_t GetInputsNum() const { return call_.inputs.size; }
  size_t GetOutputsNum() const { return call_.outputs.size; }
  size_t GetIrInputsNum() const { return call_.inputs.Declarations(); }
  size_t GetIrOutputsNum() const { return call_.outputs.Declarations(); }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return Input(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return Output(index); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t index) const { return call_.inputs.declared.Find(index); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t index) const { return call_.outputs.declared.Find(index); }

 protected:
  Tensor* Declared(size_t index, size_t member = 0) const { return call_.inputs.Of(index).Find(member); }
  Tensor* Input(size_t index) const { return Present(call_.inputs.Find(index)); }
  Tensor* Output(size_t index) const { return Present(call_.outputs.Find(index)); }

 private:
  static Tensor* Present(Tensor* tensor) { return tensor != nullptr && tensor->IsExist() ? tensor : nullptr; }

  const char* type_;
  ascend_sim::OperatorCall call_;
};

// A plain index counts the call's tensors, and the index of a Required, Optional, Dynamic or Ir call the declarations.
// In an aclnn call, an absent tensor keeps its place among the tensors. In a graph it does not.
class ExtendedKernelContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;

  const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return Input(index); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t index) const { return Declared(index); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t index) const { return Declared(index); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t index, size_t member) const {
    return Declared(index, member);
  }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t index) const { return GetInputInstanceInfo(index); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t index) const { return GetOutputInstanceInfo(index); }
};

}  // namespace gert
