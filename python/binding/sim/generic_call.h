// Converts Python arguments into a call of any registered operator, such as a user's.
#pragma once

#include <deque>
#include <vector>

#include "ascend_sim/operator.h"
#include "convert.h"

namespace ascend_reduce::binding {

py::object ToObject(const ascend_sim::Attribute& attribute);

class GenericCall {
 public:
  // An input is an array, or a pair (shape, dtype) without data. A dynamic input is a list of those, and an optional
  // input may be None. The host may read the values of an input that is declared ValueDepend.
  // `attributes` maps names to values. An attribute with a default may be left out.
  // With `keepPlaces`, an absent tensor keeps its place among the others, as in an aclnn call.
  GenericCall(const ascend_sim::Operator& op, const py::sequence& inputs, const py::dict& attributes,
              bool keepPlaces = false);

  // Sets the outputs, as an aclnn caller does. They have the same form as the inputs. Otherwise inference sets them.
  void SetOutputs(const py::sequence& outputs);

  ascend_sim::OperatorCall Get();

 private:
  struct TensorList {
    std::vector<gert::Tensor> tensors;
    std::vector<gert::AnchorInstanceInfo> declared;
  };

  TensorList ToTensorList(const std::deque<ops::OpParamDef>& parameters, const py::sequence& values);
  gert::Tensor ToTensor(py::handle value, bool onHost);

  const ops::OpDef::Fields& definition_;
  bool keepPlaces_;
  std::vector<py::array> arrays_;
  TensorList inputs_;
  TensorList outputs_;
  std::vector<ascend_sim::Attribute> attributes_;
};

}  // namespace ascend_reduce::binding
