// Gives Python the registered definitions and prototypes, and calls an operator's host callbacks one at a time.
#include "generic_call.h"
#include "settings.h"

namespace ascend_reduce::binding {
namespace {

using ascend_sim::Operator;
using namespace py::literals;

py::dict Parameter(const std::string& name, const std::vector<ge::DataType>& types) {
  py::list names;
  for (const ge::DataType type : types) names.append(ascend_sim::Name(type));
  return py::dict("name"_a = name, "types"_a = names);
}

template <class Declared>
py::dict Attribute(const Declared& declared) {
  static const char* const kKinds[] = {"bool",        "int",           "float",        "string",
                                       "list of int", "list of float", "list of bool", "list of list of int"};
  return py::dict("name"_a = declared.name, "type"_a = kKinds[declared.value.kind], "required"_a = declared.required,
                  "default"_a = declared.required ? py::none() : ToObject(declared.value));
}

template <class Items, class Convert>
py::list ListOf(const Items& items, const Convert& convert) {
  py::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

py::dict Definition(const Operator& op) {
  const ops::OpDef::Fields& definition = op.Definition();
  const auto parameter = [](const ops::OpParamDef& declared) {
    py::dict fields = Parameter(declared.Spec().name, declared.Spec().types);
    const ops::Option option = declared.Spec().option;
    fields["presence"] = option == ops::DYNAMIC ? "dynamic" : option == ops::OPTIONAL ? "optional" : "required";
    const auto& binaryTypes = declared.Spec().binaryTypes;
    fields["binary_types"] = Parameter("", binaryTypes.empty() ? declared.Spec().types : binaryTypes)["types"];
    return fields;
  };
  const auto attribute = [](const ops::OpAttrDef& declared) { return Attribute(declared.Spec()); };
  const py::dict configs;
  for (const auto& [soc, config] : definition.core.Spec().configs) {
    const py::dict flags;
    for (const auto& [key, value] : config.Spec()) flags[key.c_str()] = value;
    configs[soc.c_str()] = flags;
  }
  return py::dict("name"_a = definition.type, "inputs"_a = ListOf(definition.inputs, parameter),
                  "outputs"_a = ListOf(definition.outputs, parameter),
                  "attributes"_a = ListOf(definition.attributes, attribute), "configs"_a = configs);
}

py::list Prototypes() {
  return ListOf(ascend_sim::Registry::Global().Prototypes(), [](const ascend_sim::Prototype& prototype) {
    const auto parameter = [](const auto& declared) { return Parameter(declared.name, declared.types); };
    return py::dict("name"_a = prototype.type, "inputs"_a = ListOf(prototype.inputs, parameter),
                    "outputs"_a = ListOf(prototype.outputs, parameter),
                    "attributes"_a = ListOf(prototype.attributes, Attribute<ascend_sim::Prototype::Declared>));
  });
}

py::list Infer(const Operator& op, const py::sequence& inputs, const py::dict& attributes) {
  GenericCall call(op, inputs, attributes);
  op.Infer(call.Get());
  return ListOf(call.Get().outputs, [](const gert::Tensor& output) {
    return py::make_tuple(ToTuple(output.GetStorageShape()), ToDtype(output.GetDataType()));
  });
}

py::list InferRanges(const Operator& op, const py::sequence& smallest, const py::sequence& largest,
                     const py::dict& attributes) {
  GenericCall min(op, smallest, attributes);
  GenericCall max(op, largest, attributes);
  op.InferRanges(min.Get(), max.Get());
  py::list ranges;
  for (size_t i = 0; i < min.Get().outputs.size; ++i) {
    ranges.append(py::make_tuple(ToTuple(min.Get().outputs[i].GetStorageShape()),
                                 ToTuple(max.Get().outputs[i].GetStorageShape())));
  }
  return ranges;
}

py::dict Tile(const Operator& op, const Settings& settings, const py::sequence& inputs, const py::dict& attributes,
              const py::sequence& outputs) {
  GenericCall call(op, inputs, attributes);
  call.SetOutputs(outputs);
  const ascend_sim::Tiling tiling = op.Tile(call.Get(), settings.options.chip);
  return py::dict(
      "block_dim"_a = tiling.blockDim, "tiling_key"_a = tiling.key, "schedule_mode"_a = tiling.scheduleMode,
      "workspace_bytes"_a = tiling.workspaceBytes,
      "tiling_data"_a = py::bytes(static_cast<const char*>(tiling.data.GetData()), tiling.data.GetDataSize()));
}

}  // namespace

void BindRegistry(py::module_& module) {
  py::class_<Operator>(module, "Operator")
      .def("definition", Definition)
      .def("infer", Infer)
      .def("infer_ranges", InferRanges)
      .def("tile", Tile);
  module.def(
      "find_operator", [](const std::string& type) { return &ascend_sim::Registry::Global().Find(type); },
      py::return_value_policy::reference);
  module.def("prototypes", Prototypes);
}

}  // namespace ascend_reduce::binding
