#include "generic_call.h"

#include <string>

#include "view.h"

namespace ascend_reduce::binding {
namespace {

using ascend_sim::Attribute;

template <class Convert>
auto ToVector(const char* name, py::handle value, Convert convert) {
  if (!IsSequence(value)) throw py::type_error(std::string(name) + " is " + Repr(value) + ", but must be a list");
  std::vector<decltype(convert(name, value))> list;
  for (const py::handle entry : value) list.push_back(convert(name, entry));
  return list;
}

std::vector<int64_t> ToIntegers(const char* name, py::handle value) { return ToVector(name, value, ToInteger); }

float ToFloat(const char* name, py::handle value) {
  if (PyNumber_Check(value.ptr()) == 0) {
    throw py::type_error(std::string(name) + " is " + Repr(value) + ", but must be a number");
  }
  return py::float_(py::reinterpret_borrow<py::object>(value)).cast<float>();
}

Attribute ToAttribute(const ops::OpAttrDef::Fields& declared, py::handle value) {
  const char* name = declared.name.c_str();
  switch (declared.value.kind) {
    case Attribute::kBool:
      return Attribute(ToFlag(name, value));
    case Attribute::kInt:
      return Attribute(ToInteger(name, value));
    case Attribute::kFloat:
      return Attribute(ToFloat(name, value));
    case Attribute::kString:
      if (py::isinstance<py::str>(value)) return Attribute(value.cast<std::string>().c_str());
      throw py::type_error(declared.name + " is " + Repr(value) + ", but must be a string");
    case Attribute::kListInt:
      return Attribute(ToIntegers(name, value));
    case Attribute::kListFloat:
      return Attribute(ToVector(name, value, ToFloat));
    case Attribute::kListBool:
      return Attribute(ToVector(name, value, ToFlag));
    default:
      return Attribute(ToVector(name, value, ToIntegers));
  }
}

template <class T>
py::list ListOf(const gert::ContinuousVector& values) {
  py::list list;
  for (size_t i = 0; i < values.GetSize(); ++i) list.append(static_cast<const T*>(values.GetData())[i]);
  return list;
}

std::vector<Attribute> ToAttributes(const ops::OpDef::Fields& definition, const py::dict& given) {
  py::dict left = given.attr("copy")();
  std::vector<Attribute> attributes;
  std::string names;
  std::string missing;
  for (const ops::OpAttrDef& attribute : definition.attributes) {
    const ops::OpAttrDef::Fields& declared = attribute.Spec();
    names += (names.empty() ? "" : ", ") + declared.name;
    if (left.contains(declared.name)) {
      attributes.push_back(ToAttribute(declared, left.attr("pop")(declared.name)));
    } else {
      if (declared.required && missing.empty()) missing = declared.name;
      attributes.push_back(declared.value);
    }
  }
  // This comes first, because a misspelt attribute is also a missing one.
  if (!left.empty()) {
    throw py::type_error(definition.type + " has no attribute " + Repr(left.begin()->first) + "; it has " +
                         (names.empty() ? "none" : names));
  }
  if (!missing.empty()) throw py::type_error(definition.type + " needs the attribute " + missing);
  return attributes;
}

}  // namespace

py::object ToObject(const Attribute& attribute) {
  switch (attribute.kind) {
    case Attribute::kBool:
      return py::bool_(attribute.flag);
    case Attribute::kInt:
      return py::int_(attribute.integer);
    case Attribute::kFloat:
      return py::float_(attribute.real);
    case Attribute::kString:
      return py::str(attribute.text);
    case Attribute::kListInt:
      return ListOf<int64_t>(attribute.list);
    case Attribute::kListFloat:
      return ListOf<float>(attribute.list);
    case Attribute::kListBool:
      return ListOf<bool>(attribute.list);
    default:
      py::list lists;
      for (size_t i = 0; i < attribute.lists.GetSize(); ++i) lists.append(ListOf<int64_t>(*attribute.lists.Get(i)));
      return std::move(lists);
  }
}

GenericCall::GenericCall(const ascend_sim::Operator& op, const py::sequence& inputs, const py::dict& attributes,
                         bool keepPlaces)
    : definition_(op.Definition()),
      keepPlaces_(keepPlaces),
      inputs_(ToTensorList(definition_.inputs, inputs)),
      attributes_(ToAttributes(definition_, attributes)) {
  outputs_.tensors.resize(definition_.outputs.size());
  for (size_t i = 0; i < outputs_.tensors.size(); ++i) outputs_.declared.emplace_back(i, 1);
}

void GenericCall::SetOutputs(const py::sequence& outputs) { outputs_ = ToTensorList(definition_.outputs, outputs); }

ascend_sim::OperatorCall GenericCall::Get() {
  const auto tensors = [](TensorList& list) {
    return ascend_sim::Tensors{{list.tensors.data(), list.tensors.size()},
                               {list.declared.data(), list.declared.size()}};
  };
  return {tensors(inputs_), tensors(outputs_), {attributes_.data(), attributes_.size()}};
}

// The operator itself refuses a wrong number of values.
GenericCall::TensorList GenericCall::ToTensorList(const std::deque<ops::OpParamDef>& parameters,
                                                  const py::sequence& values) {
  const ops::OpParamDef::Fields undeclared;
  TensorList list;
  for (size_t i = 0; i < values.size(); ++i) {
    const ops::OpParamDef::Fields& parameter = i < parameters.size() ? parameters[i].Spec() : undeclared;
    const py::object value = values[i];
    const size_t start = list.tensors.size();
    if (!value.is_none() || parameter.option != ops::OPTIONAL) {
      const py::tuple members = parameter.option == ops::DYNAMIC ? py::tuple(value) : py::tuple(py::make_tuple(value));
      for (const py::handle member : members)
        list.tensors.push_back(ToTensor(member, parameter.valueDepend != ops::IGNORE));
    }
    list.declared.emplace_back(start, list.tensors.size() - start);
    if (keepPlaces_ && value.is_none()) list.tensors.emplace_back().SetExist(false);
  }
  return list;
}

gert::Tensor GenericCall::ToTensor(py::handle value, bool onHost) {
  gert::Tensor tensor;
  if (py::isinstance<py::tuple>(value)) {
    tensor.MutableStorageShape() = ToShape(py::object(value[py::int_(0)]));
    tensor.SetDataType(ToDataType("a tensor's type", py::dtype::from_args(value[py::int_(1)])));
    return tensor;
  }
  const py::array array = ToArray(value);
  const View dense = View(array, ToDataType("a tensor's type", array.dtype()), ShapeOf(array)).Dense(1);
  arrays_.push_back(dense.owner);
  tensor.MutableStorageShape() = dense.sizes;
  tensor.SetDataType(dense.type);
  tensor.Place(dense.data, onHost ? gert::kOnHost : gert::kOnDeviceHbm);
  return tensor;
}

}  // namespace ascend_reduce::binding
