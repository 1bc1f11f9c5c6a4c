// Translates a call of a function into a call of its operator, for callers whose data is already on a device.
#include "../sim/convert.h"
#include "../sim/view.h"
#include "ascend_sim/strided_copy.h"
#include "broadcast.h"
#include "function.h"
#include "shapes.h"

namespace ascend_reduce::binding {
namespace {

// Gives the result of PreparedCall::ToPython, in which each tensor is a pair (shape, dtype).
py::tuple DescribeCall(const PreparedCall& call) {
  return call.ToPython([](const gert::Tensor& tensor) {
    return py::make_tuple(ToTuple(tensor.GetStorageShape()), ToDtype(tensor.GetDataType()));
  });
}

// The sizes may be unknown.
py::tuple Lower(std::string_view name, py::handle sizes, const py::dtype& dtype, const py::tuple& given) {
  const Function& function = FindFunction(name);
  const CallArguments arguments = function.ToCall(given);
  const ge::DataType type = ToDataType("the type of x", dtype, function.types);
  return DescribeCall(PreparedCall(arguments, OperatorShape(arguments, ToShape(sizes), type), type));
}

// The strides count elements.
struct StridedShape {
  gert::Shape sizes;
  gert::Shape strides;

  py::tuple ToPython() const { return py::make_tuple(ToTuple(sizes), ToTuple(strides)); }
};

// Gives the strides with which an output that was computed in memory order has the axes of x again. A broadcast axis
// was computed once, and is repeated. `dropped` is the mask of the axes that the result does not have.
gert::Shape ResultStrides(const gert::Shape& output, const gert::Shape& order, uint32_t dropped) {
  const gert::Shape dense = ascend_sim::DenseStrides(output, 1);
  gert::Shape ofEveryAxis = dense;
  for (size_t at = 0; at < order.GetDimNum(); ++at) ofEveryAxis[order[at]] = output[at] == 1 ? 0 : dense[at];
  gert::Shape strides;
  for (size_t axis = 0; axis < order.GetDimNum(); ++axis) {
    if ((dropped >> axis & 1U) == 0) strides.AppendDim(ofEveryAxis[axis]);
  }
  return strides;
}

// Plans one launch for an x of any layout. As in strided.h, a selection reads the axes in their order in memory, and
// only the start of a broadcast axis. Gives these, in a tuple:
//   the call, as Lower gives it;
//   the view of x that the operator reads, as (sizes, strides). The caller copies it unless it is row-major;
//   the view of each output that is the function's result;
//   the gaps of the Narrowing, each as (period, length), and its offset.
py::tuple LowerStrided(std::string_view name, py::handle sizes, py::handle strides, const py::dtype& dtype,
                       const py::tuple& given) {
  const Function& function = FindFunction(name);
  CallArguments arguments = function.ToCall(given);
  const ge::DataType type = ToDataType("the type of x", dtype, function.types);
  StridedShape x{ToShape(sizes), ToShape(strides)};
  const PreparedCall whole(arguments, OperatorShape(arguments, x.sizes, type), type);
  StridedShape result{ResultShape(arguments, x.sizes, whole), {}};
  result.strides = ascend_sim::DenseStrides(result.sizes, 1);

  const bool rearranges =
      arguments.selection != nullptr && !whole.HasNothingToDo() && !ascend_sim::IsDense(x.sizes, 1, x.strides);
  const bool permutes = rearranges && !arguments.flatten;
  Narrowing narrowing;
  if (rearranges) {
    narrowing = NarrowBroadcastAxes(arguments, whole.Axes(), x.sizes, x.strides);
    x.sizes = narrowing.sizes;
  }
  const gert::Shape order = MemoryOrder(x.strides);
  if (permutes) {
    x = {Permuted(x.sizes, order), Permuted(x.strides, order)};
    arguments = arguments.WithAxes(PermutedAxes(whole.Axes(), order));
  }
  const PreparedCall call(arguments, OperatorShape(arguments, x.sizes, type), type);
  if (Verdict verdict; !call.HasNothingToDo() && !CheckLaunchSize(x.sizes, &verdict)) RaiseIfRefused(verdict);
  if (permutes) {
    const bool dropsAxes = result.sizes.GetDimNum() < order.GetDimNum();
    result.strides = ResultStrides(call.OutputShape(), order, dropsAxes ? whole.Axes() : 0);
  }
  py::list gaps;
  for (const Narrowing::Gap& gap : narrowing.gaps) gaps.append(py::make_tuple(gap.period, gap.length));
  return py::make_tuple(DescribeCall(call), x.ToPython(), result.ToPython(), py::tuple(gaps), narrowing.offset);
}

}  // namespace

void BindLowering(py::module_& module) {
  module.def("lower", Lower);
  module.def("lower_strided", LowerStrided);
}

}  // namespace ascend_reduce::binding
