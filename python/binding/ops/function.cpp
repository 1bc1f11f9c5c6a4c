#include "function.h"

#include <algorithm>
#include <utility>

#include "../sim/convert.h"
#include "op_host/common/types.h"
#include "operators/operators.h"

namespace ascend_reduce::binding {
namespace {

void ParseAxes(py::handle axes, IntegerList& list) {
  if (!IsSequence(axes)) {
    if (PyIndex_Check(axes.ptr()) == 0) {
      throw py::type_error("axes is " + Repr(axes) + ", but must be an integer, a sequence of integers, or None");
    }
    return list.Append(ToAxis("axes", axes));
  }
  for (const py::handle axis : axes) {
    list.Append(ToAxis("an entry of axes", axis));
    if (list.IsFull()) break;
  }
}

ge::DataType ParseIndexType(const std::string& name, py::handle value) {
  try {
    const py::dtype dtype = py::dtype::from_args(py::reinterpret_borrow<py::object>(value));
    for (const ge::DataType type : kIndexTypes) {
      if (dtype.kind() == 'i' && dtype.itemsize() == ge::GetSizeByDataType(type)) return type;
    }
  } catch (const py::error_already_set& error) {
    if (!error.matches(PyExc_Exception)) throw;
  }
  throw py::type_error(name + " is " + Repr(value) + ", but must be int32 or int64");
}

TensorType ParseTensor(const Parameter& parameter, py::handle value) {
  const auto type = [&](const py::dtype& dtype) {
    return ToDataType(("the type of " + parameter.name).c_str(), dtype, parameter.types);
  };
  if (value.is_none() && parameter.kind == Parameter::kOptionalTensor) return {{}, ge::DT_UNDEFINED};
  if (py::isinstance<py::tuple>(value)) {
    return {ToShape(py::object(value[py::int_(0)])), type(py::dtype::from_args(value[py::int_(1)]))};
  }
  const py::array array = ToArray(value);
  return {ShapeOf(array), type(array.dtype())};
}

std::vector<ge::DataType> DistinctTypes(const ops::OpParamDef& tensor) {
  std::vector<ge::DataType> distinct;
  for (const ge::DataType type : tensor.Spec().types) {
    if (std::find(distinct.begin(), distinct.end(), type) == distinct.end()) distinct.push_back(type);
  }
  return distinct;
}

// The function whose parameters are the operator's own. A host input takes one integer.
Function DirectFunction(const BoundOperator& op) {
  const ops::OpDef::Fields& definition = op.Definition();
  std::vector<Parameter> parameters;
  for (size_t i = 1; i < definition.inputs.size(); ++i) {
    const ops::OpParamDef::Fields& input = definition.inputs[i].Spec();
    const Parameter::Kind tensorKind = input.option == ops::OPTIONAL ? Parameter::kOptionalTensor : Parameter::kTensor;
    const Parameter::Kind kind = input.valueDepend == ops::IGNORE ? tensorKind : Parameter::kInteger;
    parameters.push_back({input.name, kind, DistinctTypes(definition.inputs[i])});
  }
  const size_t inputCount = parameters.size();
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    const std::string& name = attribute.Spec().name;
    const Parameter::Kind integerKind = name == "index_dtype" ? Parameter::kIndexType : Parameter::kInteger;
    parameters.push_back(
        {name, attribute.Spec().value.kind == ascend_sim::Attribute::kBool ? Parameter::kFlag : integerKind});
  }
  return {definition.type, op, parameters, [&op, parameters, inputCount](const ParsedArguments& parsed) {
            CallArguments call(op);
            for (size_t i = 0; i < inputCount; ++i) {
              if (parameters[i].kind == Parameter::kInteger) call.integers.Append(parsed.values[i]);
            }
            call.tensors = parsed.tensors;
            std::copy(parsed.values + inputCount, parsed.values + parameters.size(), call.attributes);
            return call;
          }};
}

}  // namespace

Function::Function(std::string functionName, const BoundOperator& op, std::vector<Parameter> afterX, Lowering lowering)
    : name(std::move(functionName)),
      types(DistinctTypes(op.Definition().inputs.front())),
      parameters(std::move(afterX)),
      lower(std::move(lowering)) {}

ParsedArguments Function::Parse(const py::tuple& arguments, bool skipTensors) const {
  if (arguments.size() != parameters.size()) {
    throw py::type_error(name + " takes " + std::to_string(parameters.size()) + " arguments after x");
  }
  ParsedArguments parsed;
  int64_t* number = parsed.values;
  const Parameter* parameter = parameters.data();
  for (const py::handle value : arguments) {
    const Parameter::Kind kind = parameter->kind;
    if (kind == Parameter::kFlag) {
      *number = ToFlag(parameter->name.c_str(), value) ? 1 : 0;
    } else if (kind == Parameter::kInteger) {
      *number = ToInteger(parameter->name.c_str(), value);
    } else if (kind == Parameter::kIndexType) {
      *number = ParseIndexType(parameter->name, value);
    } else if (parameter->IsTensor()) {
      if (!skipTensors) parsed.tensors.push_back(ParseTensor(*parameter, value));
    } else if (value.is_none()) {
      parsed.axisIsNone = true;
    } else if (kind == Parameter::kAxis) {
      *number = ToAxis(parameter->name.c_str(), value);
    } else {
      ParseAxes(value, parsed.axes);
    }
    ++number;
    ++parameter;
  }
  return parsed;
}

py::tuple Function::Normalize(const py::tuple& arguments) const {
  const ParsedArguments parsed = Parse(arguments, /*skipTensors=*/true);
  py::tuple plain(parameters.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Parameter::Kind kind = parameters[i].kind;
    const py::object value = arguments[i];
    if (parameters[i].IsTensor() || value.is_none()) {
      plain[i] = value;
    } else if (kind == Parameter::kFlag) {
      plain[i] = py::bool_(parsed.values[i] != 0);
    } else if (kind == Parameter::kIndexType) {
      plain[i] = ToDtype(static_cast<ge::DataType>(parsed.values[i]));
    } else if (kind == Parameter::kAxes) {
      plain[i] = ToList(parsed.axes.begin(), parsed.axes.Size());
    } else {
      plain[i] = parsed.values[i];
    }
  }
  return plain;
}

const std::vector<Function>& Functions() {
  // The list is never destroyed, because other threads may still call a function while the process exits.
  static const auto* const functions = [] {
    auto* list = new std::vector<Function>;
    AddReduceFunctions(*list);
    AddArgMinMaxFunctions(*list);
    AddArgTopKFunctions(*list);
    for (const BoundOperator& op : BoundOperators()) list->push_back(DirectFunction(op));
    return list;
  }();
  return *functions;
}

const Function& FindFunction(std::string_view name) {
  for (const Function& function : Functions()) {
    if (function.name == name) return function;
  }
  throw py::value_error("there is no function " + std::string(name));
}

}  // namespace ascend_reduce::binding
