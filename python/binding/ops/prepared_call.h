// One call of a registered operator on dense tensors. It is validated, its outputs are inferred, and it can be launched
// many times on different data.
#pragma once

#include <functional>
#include <vector>

#include "../sim/settings.h"
#include "ascend_sim/operator.h"
#include "call_arguments.h"

namespace ascend_reduce::binding {

// If the verdict has an error, this raises it as a Python exception.
void RaiseIfRefused(const Verdict& verdict);

class PreparedCall {
 public:
  // `shape` and `type` are those of x. Raises the validator's error for a call that the operator refuses.
  PreparedCall(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type);
  PreparedCall(const PreparedCall&) = delete;
  PreparedCall& operator=(const PreparedCall&) = delete;

  bool Matches(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type) const;
  const std::string& Type() const { return arguments_.op->Definition().type; }
  uint32_t Axes() const { return axes_; }  // the mask of the axes that are reduced or searched
  const gert::Shape& OutputShape() const { return outputs_[0].GetStorageShape(); }
  ge::DataType IndexType() const { return outputs_[1].GetDataType(); }
  bool HasNothingToDo() const { return ascend_sim::HasNothingToDo(call_); }

  // Gives (type, inputs, attributes, outputs), in the order of the operator's aclnn function. A host input is a list of
  // integers, an absent input is None, and every other tensor is what `describe` returns for it.
  py::tuple ToPython(const std::function<py::object(const gert::Tensor&)>& describe) const;

  // Sets the data of an entry of CallArguments::tensors, for the next launch.
  void SetTensor(size_t index, const void* data);

  // Do not call these three if there is nothing to do. An operator with one output ignores `indices`.
  ascend_sim::Tiling Tile(const ascend_sim::Chip& chip) const;
  Explanation Explain(const ascend_sim::Chip& chip) const;
  void Launch(const Settings& settings, const void* x, void* values, void* indices);

 private:
  void SetInputsAfterX(const ops::OpDef::Fields& definition);
  void SetAttributes(const ops::OpDef::Fields& definition);
  void Validate();

  const CallArguments arguments_;
  gert::Tensor inputs_[kMaxInputs];
  std::vector<gert::AnchorInstanceInfo> declared_;  // empty unless an input is absent
  gert::Tensor outputs_[2];
  ascend_sim::Attribute attributes_[kMaxAttributes];
  ascend_sim::OperatorCall call_;
  uint32_t axes_ = 0;
  ascend_sim::Chip tiledFor_{};
  ascend_sim::Tiling tiling_;
};

}  // namespace ascend_reduce::binding
