// One of the six functions as the operator call that it stands for, for callers whose data is on a device.
#include "broadcast.h"
#include "convert.h"
#include "generic_call.h"
#include "node.h"

namespace ascend_reduce::binding {
namespace {

// Gives (type, x's shape, arguments, outputs). The arguments are those of the aclnn function between x and the
// outputs, and each output is (shape, dtype).
py::tuple Lower(std::string_view function, py::handle sizes, const py::dtype& dtype, const py::tuple& given) {
  const Job job = ParseJob(function, given);
  const gert::Shape shape = ToShape(sizes);
  const Node node(job, job.flatten ? gert::Shape{shape.GetShapeSize()} : shape, ToDataType("the type of x", dtype));
  const ascend_sim::OperatorCall& call = node.AsCall();

  py::list arguments;
  if (call.inputs.size > 1) {
    py::list integers;
    for (size_t i = 0; i < job.integerCount; ++i) integers.append(job.integers[i]);
    arguments.append(integers);
  }
  for (size_t i = 0; i < call.attributes.GetAttrNum(); ++i) arguments.append(ToObject(call.attributes[i]));
  py::list outputs;
  for (const gert::Tensor& output : call.outputs) {
    outputs.append(py::make_tuple(ToTuple(output.GetStorageShape()), ToDtype(output.GetDataType())));
  }
  return py::make_tuple(node.Type(), ToTuple(call.inputs[0].GetStorageShape()), arguments, outputs);
}

// Gives the fields of a Narrowing: (sizes, gaps, offset), where each gap is (period, length).
py::tuple Narrow(std::string_view function, py::handle sizes, py::handle strides, const py::tuple& given) {
  const Job job = ParseJob(function, given);
  const gert::Shape shape = ToShape(sizes);
  const Node node(job, job.flatten ? gert::Shape{shape.GetShapeSize()} : shape, ge::DT_UINT8);  // any type will do
  const Narrowing narrowing = NarrowBroadcastAxes(job, node.Axes(), shape, ToShape(strides));
  py::list gaps;
  for (const Narrowing::Gap& gap : narrowing.gaps) gaps.append(py::make_tuple(gap.period, gap.length));
  return py::make_tuple(ToTuple(narrowing.sizes), gaps, narrowing.offset);
}

void BindLowering(py::module_& module) {
  module.def("lower", Lower);
  module.def("narrow_broadcast_axes", Narrow);
}

const bool kBound = AddToModule(BindLowering);

}  // namespace
}  // namespace ascend_reduce::binding
