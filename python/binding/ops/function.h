// A function, as Python calls it: its parameters, and how their values become a call of an operator.
//
// Every operator is such a function, under the name of its type. Its parameters are then the inputs after x, followed
// by the attributes. So a new operator needs no code in the binding. A function whose parameters differ from its
// operator's, or which is a selection, is described in operators/.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "../module.h"
#include "call_arguments.h"

namespace ascend_reduce::binding {

struct Parameter {
  enum Kind {
    kFlag,            // True, False, 1 or 0
    kInteger,         // an integer that is not a bool
    kAxis,            // an integer, or None
    kAxes,            // an integer, a sequence of integers, or None
    kIndexType,       // int32 or int64, as anything that np.dtype takes
    kTensor,          // an array; for a call without data, also a pair (shape, dtype)
    kOptionalTensor,  // the same, or None
  };

  bool IsTensor() const { return kind == kTensor || kind == kOptionalTensor; }

  std::string name;
  Kind kind;
  std::vector<ge::DataType> types = {};  // those that a tensor may have
};

// The arguments after x, once their Python types have been checked.
struct ParsedArguments {
  int64_t values[kMaxInputs + kMaxAttributes] = {};  // by position, for the kinds that are one number
  bool axisIsNone = false;                           // for the kinds kAxis and kAxes
  IntegerList axes;
  std::vector<TensorType> tensors;
};

struct Function {
  using Lowering = std::function<CallArguments(const ParsedArguments&)>;

  // x may have the types for which `op` is registered.
  Function(std::string functionName, const BoundOperator& op, std::vector<Parameter> afterX, Lowering lowering);

  // `arguments` are all those after x, in order. Only their types are checked here, and the operator checks the rest.
  ParsedArguments Parse(const py::tuple& arguments, bool skipTensors = false) const;
  CallArguments ToCall(const py::tuple& arguments) const { return lower(Parse(arguments)); }

  // Gives the same arguments in their plainest types: bool, int, a list of int, None and dtype. A tensor is returned as
  // it is, without a check.
  py::tuple Normalize(const py::tuple& arguments) const;

  std::string name;
  std::vector<ge::DataType> types;  // those that x may have
  std::vector<Parameter> parameters;
  Lowering lower;
};

const std::vector<Function>& Functions();

// Raises ValueError if there is no such function.
const Function& FindFunction(std::string_view name);

}  // namespace ascend_reduce::binding
