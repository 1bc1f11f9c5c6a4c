// The six functions, and their shapes and plans. Each takes the function's name and its arguments after x.
#include <pybind11/stl.h>

#include <algorithm>

#include "convert.h"
#include "node_cache.h"
#include "strided.h"

namespace ascend_reduce::binding {
namespace {

bool HasUnknownSize(const gert::Shape& shape) {
  return std::any_of(&shape[0], &shape[0] + shape.GetDimNum(), [](int64_t size) { return size < 0; });
}

// The shape that the operator sees. Before it is flattened, it is validated as that of a copy.
gert::Shape OperatorShape(const Job& job, const gert::Shape& shape, ge::DataType type) {
  if (!job.flatten) return shape;
  const Job copy = Job().On(0);
  const Node validated(copy, shape, type);
  const int64_t count = shape.GetShapeSize();
  return {HasUnknownSize(shape) && count != 0 ? ge::UNKNOWN_DIM : count};
}

// The shape that the function returns: an index into the flattened array keeps every one of x's axes, or none.
gert::Shape ResultShape(const Job& job, const gert::Shape& shape, const Node& node) {
  if (!job.flatten || !job.keepDims || job.family != Family::kArg) return node.OutputShape();
  return RankIsUnknown(shape) ? shape : ReducedShape(shape, ~0U, true);
}

bool IsDense(const py::array& x, ge::DataType type) {
  if (x.size() == 0) return true;
  const bool aligned = reinterpret_cast<uintptr_t>(x.data()) % ge::GetSizeByDataType(type) == 0;
  return (x.flags() & py::array::c_style) != 0 && aligned && x.dtype().byteorder() != '>';
}

py::object Run(const Settings& settings, std::string_view function, py::handle input, const py::tuple& arguments) {
  const py::array x = ToArray(input);
  const ge::DataType type = ToDataType("the type of x", x.dtype());
  const Job job = ParseJob(function, arguments);
  const gert::Shape shape = ShapeOf(x);
  CachedNode node(job, job.flatten ? gert::Shape{x.size()} : shape, type);

  const gert::Shape result = ResultShape(job, shape, *node);
  const bool dense = IsDense(x, type);
  auto values = py::reinterpret_steal<py::array>(nullptr);
  auto indices = values;
  if (dense || !job.indicesOnly) values = NewArray(type, result);
  if (job.family != Family::kReduce) indices = NewArray(job.indexType, result);

  const bool launches = !node->HasNothingToDo();
  if (launches && dense) {
    node->Run(settings, x.data(), values.mutable_data(), indices ? indices.mutable_data() : nullptr);
  } else if (launches) {
    const bool dropsAxes = !job.flatten && job.family != Family::kTopK;
    const gert::Shape sizes = dropsAxes ? ReducedShape(shape, node->Axes(), true) : node->OutputShape();
    Outputs outputs;
    if (values) outputs.values.emplace(values, type, sizes);
    if (indices) outputs.indices.emplace(indices, job.indexType, sizes);
    const uint32_t axes = node->Axes();
    node.Release();  // a dense copy of x needs this very node
    RunStrided(settings, job, axes, View(x, type, shape), outputs);
  }
  if (indices && !job.indicesOnly) return py::make_tuple(values, indices);
  return indices ? indices : values;
}

py::tuple InferShape(std::string_view function, py::handle sizes, const py::tuple& arguments) {
  constexpr ge::DataType kType = ge::DT_UINT8;  // no shape depends on it, and it overflows last
  const Job job = ParseJob(function, arguments);
  const gert::Shape shape = ToShape(sizes);
  return ToTuple(ResultShape(job, shape, Node(job, OperatorShape(job, shape, kType), kType)));
}

// For callers that would convert the arguments by looser rules than ours, as PyTorch's dispatcher does.
py::tuple ParseArguments(std::string_view function, const py::tuple& arguments) {
  return ToArguments(function, ParseJob(function, arguments));
}

void AddLaunch(const Node& node, const ascend_sim::Chip& chip, py::dict& plan) {
  const ascend_sim::Tiling tiling = node.Tile(chip);
  const Explanation explanation = node.Explain(chip);
  plan["strategy"] = explanation.launch.strategy;
  plan["block_dim"] = tiling.blockDim;
  plan["ub_bytes"] = explanation.launch.ubBytes;
  plan["workspace_bytes"] = explanation.launch.workspaceBytes;
  plan["tiling_key"] = tiling.key;
  plan["tiling_data"] = py::bytes(static_cast<const char*>(tiling.data.GetData()), tiling.data.GetDataSize());
  plan["steps"] = py::tuple(py::cast(explanation.description.steps));
  const py::dict fields;
  const py::dict meanings;
  for (const Field& field : explanation.description.fields) {
    fields[field.name] = field.values.size() == 1 ? py::cast(field.values[0]) : py::cast(field.values);
    meanings[field.name] = field.meaning;
  }
  plan["tiling"] = fields;
  plan["meanings"] = meanings;
}

// The fields of ar.Plan. Those of the launch are left out if there is none.
py::dict MakePlan(const Settings& settings, std::string_view function, py::handle sizes, const py::dtype& dtype,
                  const py::tuple& arguments) {
  const ge::DataType type = ToDataType("dtype", dtype);
  const Job job = ParseJob(function, arguments);
  const gert::Shape shape = ToShape(sizes);
  if (HasUnknownSize(shape)) {
    throw py::value_error("shape is " + Repr(sizes) + ", but a plan needs sizes of at least 0");
  }
  const Node node(job, OperatorShape(job, shape, type), type);
  py::dict plan;
  plan["operator"] = node.Type();
  plan["output_shape"] = ToTuple(ResultShape(job, shape, node));
  if (!node.HasNothingToDo()) AddLaunch(node, settings.options.chip, plan);
  return plan;
}

void BindFunctions(py::module_& module) {
  module.def("run", Run);
  module.def("infer_shape", InferShape);
  module.def("parse_arguments", ParseArguments);
  module.def("plan", MakePlan);
}

const bool kBound = AddToModule(BindFunctions);

}  // namespace
}  // namespace ascend_reduce::binding
