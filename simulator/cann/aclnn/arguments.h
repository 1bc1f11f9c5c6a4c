// Turns the arguments of an aclnn function into a call of its operator.
#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "ascend_sim/aclnn.h"
#include "ascend_sim/operator.h"
#include "cann/aclnn/descriptions.h"

namespace ascend_sim::aclnn {

class Arguments {
 public:
  // One tensor of the call.
  struct Operand {
    const ops::OpParamDef::Fields* declared;
    bool isOutput;
    const aclTensor* handle = nullptr;
    std::shared_ptr<View> view = nullptr;  // null if the operand is absent, or was given as numbers
    // The numbers, or a contiguous copy of the view.
    std::vector<char> data = {};
  };

  // Throws Refusal or UnsupportedTypes.
  Arguments(const Operator& op, std::initializer_list<AclnnArgument> arguments);
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  const OperatorCall& Call() const { return call_; }
  // These have one entry for each tensor of the call: the inputs, and then the outputs.
  std::vector<Operand>& Operands() { return operands_; }
  gert::Tensor& TensorOf(const Operand& operand) { return tensors_[&operand - operands_.data()]; }

  // Throws Refusal if a description is gone. CANN may read them until the second phase.
  void RequireDescriptions() const;

 private:
  struct Scalars {
    size_t parameter;
    size_t operand;
    std::vector<std::shared_ptr<const Numbers>> values;
  };

  void AddParameter(const ops::OpParamDef::Fields& declared, bool isOutput, const AclnnArgument& argument);
  void AddView(Operand operand);
  void AddArray(Operand operand, const Numbers& numbers);
  void AddScalars(Operand operand, const std::vector<const aclScalar*>& handles);
  void ConvertScalars(const Operator& op);

  std::vector<Operand> operands_;
  std::vector<gert::Tensor> tensors_;
  std::vector<gert::AnchorInstanceInfo> declared_;  // for each input, and then for each output
  size_t firstOutput_ = 0;                          // in tensors_
  std::vector<Attribute> attributes_;
  std::vector<std::pair<const ops::OpParamDef::Fields*, AclnnArgument>> handles_;
  std::vector<Scalars> scalars_;
  OperatorCall call_;
};

}  // namespace ascend_sim::aclnn
