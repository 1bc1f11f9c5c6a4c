// Runs a function, or gives its shape or its plan. Python passes the function's name, and its arguments after x.
#include <pybind11/stl.h>

#include <algorithm>

#include "../sim/convert.h"
#include "../sim/profiler.h"
#include "call_cache.h"
#include "function.h"
#include "op_host/common/types.h"
#include "shapes.h"
#include "strided.h"

namespace ascend_reduce::binding {
namespace {

bool IsDense(const py::array& x, ge::DataType type) {
  if (x.size() == 0) return true;
  const bool aligned = reinterpret_cast<uintptr_t>(x.data()) % ge::GetSizeByDataType(type) == 0;
  return (x.flags() & py::array::c_style) != 0 && aligned && x.dtype().byteorder() != '>';
}

// For an operator that is not a selection. Each input that is not dense is copied first.
void LaunchOnDenseCopies(const Settings& settings, const Function& function, const py::tuple& given, const View& x,
                         PreparedCall& call, void* values, void* indices) {
  std::vector<View> inputs = {x.Dense(settings.options.threads)};
  std::vector<py::array> arrays;  // These keep the views' data alive.
  size_t tensor = 0;
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    if (!function.parameters[i].IsTensor()) continue;
    const py::object value = given[i];
    if (py::isinstance<py::tuple>(value)) throw py::type_error(function.parameters[i].name + " must be an array");
    if (!value.is_none()) {
      const py::array& array = arrays.emplace_back(ToArray(value));
      inputs.push_back(View(array, ToDataType("a tensor's type", array.dtype()), ShapeOf(array)).Dense(1));
      call.SetTensor(tensor, inputs.back().data);
    }
    ++tensor;
  }
  call.Launch(settings, inputs.front().data, values, indices);
}

// For a selection whose x is not dense. Either of the two arrays may be null.
void LaunchStrided(const Settings& settings, const CallArguments& arguments, const View& x, CachedCall& call,
                   const py::array& values, const py::array& indices) {
  const uint32_t axes = call->Axes();
  gert::Shape sizes = arguments.flatten ? call->OutputShape() : x.sizes;
  for (size_t axis = 0; axis < x.Rank() && !arguments.flatten; ++axis) {
    if ((axes >> axis & 1U) != 0) sizes[axis] = arguments.WinnerCount();
  }
  Outputs outputs;
  if (values) outputs.values.emplace(values, x.type, sizes);
  if (indices) outputs.indices.emplace(indices, call->IndexType(), sizes);
  call.Release();  // If x is copied, the launch on the copy takes this same call from the cache.
  RunStrided(settings, arguments, axes, x, outputs);
}

py::object Run(const Settings& settings, std::string_view name, py::handle input, const py::tuple& given) {
  const Function& function = FindFunction(name);
  const py::array x = ToArray(input);
  CurrentCall current(name, x, given);
  const ge::DataType type = ToDataType("the type of x", x.dtype(), function.types);
  const CallArguments arguments = function.ToCall(given);
  const gert::Shape shape = ShapeOf(x);
  CachedCall call(arguments, arguments.flatten ? gert::Shape{x.size()} : shape, type);

  const gert::Shape result = ResultShape(arguments, shape, *call);
  const bool strided = arguments.selection != nullptr && !IsDense(x, type);
  auto values = py::reinterpret_steal<py::array>(nullptr);
  auto indices = values;
  if (!strided || !arguments.indicesOnly) values = NewArray(type, result);
  if (call->IndexType() != ge::DT_UNDEFINED) indices = NewArray(call->IndexType(), result);

  if (!call->HasNothingToDo()) {
    void* indexData = indices ? indices.mutable_data() : nullptr;
    if (strided) {
      LaunchStrided(settings, arguments, View(x, type, shape), call, values, indices);
    } else if (arguments.selection != nullptr) {
      call->Launch(settings, x.data(), values.mutable_data(), indexData);
    } else {
      LaunchOnDenseCopies(settings, function, given, View(x, type, shape), *call, values.mutable_data(), indexData);
    }
  }
  if (indices && !arguments.indicesOnly) return py::make_tuple(values, indices);
  return indices ? indices : values;
}

// No shape depends on the type of x. If none is given, the smallest type is used, which allows the largest shapes.
py::tuple InferShape(std::string_view name, py::handle sizes, const py::tuple& given,
                     const std::optional<py::dtype>& dtype) {
  const Function& function = FindFunction(name);
  const auto isSmaller = [](ge::DataType a, ge::DataType b) {
    return ge::GetSizeByDataType(a) < ge::GetSizeByDataType(b);
  };
  const ge::DataType type = dtype ? ToDataType("the type of x", *dtype, function.types)
                                  : *std::min_element(function.types.begin(), function.types.end(), isSmaller);
  const CallArguments arguments = function.ToCall(given);
  const gert::Shape shape = ToShape(sizes);
  return ToTuple(ResultShape(arguments, shape, PreparedCall(arguments, OperatorShape(arguments, shape, type), type)));
}

// The only place that turns a planner's description into Python objects.
void AddDescription(const Description& description, py::dict& plan) {
  plan["steps"] = py::tuple(py::cast(description.steps));
  const py::dict fields;
  const py::dict meanings;
  for (const Field& field : description.fields) {
    fields[field.name.c_str()] = field.values.size() == 1 ? py::cast(field.values[0]) : py::cast(field.values);
    meanings[field.name.c_str()] = field.meaning;
  }
  plan["tiling"] = fields;
  plan["meanings"] = meanings;
}

void AddLaunch(const PreparedCall& call, const ascend_sim::Chip& chip, py::dict& plan) {
  const ascend_sim::Tiling tiling = call.Tile(chip);
  const Explanation explanation = call.Explain(chip);
  plan["strategy"] = explanation.launch.strategy;
  plan["block_dim"] = tiling.blockDim;
  plan["ub_bytes"] = explanation.launch.ubBytes;
  plan["workspace_bytes"] = explanation.launch.workspaceBytes;
  plan["tiling_key"] = tiling.key;
  plan["tiling_data"] = py::bytes(static_cast<const char*>(tiling.data.GetData()), tiling.data.GetDataSize());
  AddDescription(explanation.description, plan);
}

// Gives the fields of ar.Plan. If nothing is launched, the fields of the launch are left out.
py::dict MakePlan(const Settings& settings, std::string_view name, py::handle sizes, const py::dtype& dtype,
                  const py::tuple& given) {
  const Function& function = FindFunction(name);
  const ge::DataType type = ToDataType("dtype", dtype, function.types);
  const CallArguments arguments = function.ToCall(given);
  const gert::Shape shape = ToShape(sizes);
  if (HasUnknownSize(shape)) {
    throw py::value_error("shape is " + Repr(sizes) + ", but a plan needs sizes of at least 0");
  }
  const PreparedCall call(arguments, OperatorShape(arguments, shape, type), type);
  py::dict plan;
  plan["operator"] = call.Type();
  plan["output_shape"] = ToTuple(ResultShape(arguments, shape, call));
  if (!call.HasNothingToDo()) AddLaunch(call, settings.options.chip, plan);
  return plan;
}

// For each function, the names of the types of x, and the name and the kind of each other parameter.
py::dict DescribeFunctions() {
  static const char* const kKinds[] = {"flag", "integer", "axis", "axes", "index_dtype", "tensor", "optional_tensor"};
  const py::dict functions;
  for (const Function& function : Functions()) {
    py::list types;
    for (const ge::DataType type : function.types) types.append(ascend_sim::Name(type));
    const py::dict kinds;
    for (const Parameter& parameter : function.parameters) kinds[parameter.name.c_str()] = kKinds[parameter.kind];
    functions[function.name.c_str()] = py::make_tuple(types, kinds);
  }
  return functions;
}

// For each type in the operators' table, its name and its kind.
py::dict DescribeElementTypes() {
  const py::dict kinds;
  for (const ge::DataType type : kElementTypes) {
    const ElementInfo info = InfoOf(type);
    kinds[ascend_sim::Name(type).c_str()] = info.IsBool() ? "bool" : info.IsInteger() ? "integer" : "float";
  }
  return kinds;
}

}  // namespace

void BindFunctions(py::module_& module) {
  module.def("element_types", DescribeElementTypes);
  module.def("functions", DescribeFunctions);
  module.def("run", Run);
  module.def("infer_shape", InferShape);
  module.def("plan", MakePlan);
  // This is for tests. An empty name gives the choice back to the planners.
  module.def("force_strategy", [](const std::string& name) {
    StrategyForTests() = ForcedStrategy(name);
    ClearCallCache();
  });
  // This is for callers that would convert the arguments by looser rules than ours, as PyTorch's dispatcher does.
  module.def("normalize_arguments",
             [](std::string_view name, const py::tuple& given) { return FindFunction(name).Normalize(given); });
}

}  // namespace ascend_reduce::binding
