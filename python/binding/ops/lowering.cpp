// Translates a call of a function into a call of its operator, for callers whose data is already on a device.
#include "../sim/convert.h"
#include "broadcast.h"
#include "function.h"
#include "shapes.h"

namespace ascend_reduce::binding {
namespace {

// Gives the result of PreparedCall::ToPython, in which each tensor is a pair (shape, dtype).
py::tuple Lower(std::string_view name, py::handle sizes, const py::dtype& dtype, const py::tuple& given) {
  const Function& function = FindFunction(name);
  const CallArguments arguments = function.ToCall(given);
  const ge::DataType type = ToDataType("the type of x", dtype, function.types);
  const PreparedCall call(arguments, OperatorShape(arguments, ToShape(sizes), type), type);
  return call.ToPython([](const gert::Tensor& tensor) {
    return py::make_tuple(ToTuple(tensor.GetStorageShape()), ToDtype(tensor.GetDataType()));
  });
}

// Gives the fields of a Narrowing as (sizes, gaps, offset), where each gap is (period, length).
// An operator that is not a selection reads all of x.
py::tuple Narrow(std::string_view name, py::handle sizes, py::handle strides, const py::tuple& given) {
  const CallArguments arguments = FindFunction(name).ToCall(given);
  Narrowing narrowing;
  narrowing.sizes = ToShape(sizes);
  if (arguments.selection != nullptr) {
    constexpr ge::DataType kAnyType = ge::DT_UINT8;
    const PreparedCall call(arguments, OperatorShape(arguments, narrowing.sizes, kAnyType), kAnyType);
    narrowing = NarrowBroadcastAxes(arguments, call.Axes(), narrowing.sizes, ToShape(strides));
  }
  py::list gaps;
  for (const Narrowing::Gap& gap : narrowing.gaps) gaps.append(py::make_tuple(gap.period, gap.length));
  return py::make_tuple(ToTuple(narrowing.sizes), gaps, narrowing.offset);
}

}  // namespace

void BindLowering(py::module_& module) {
  module.def("lower", Lower);
  module.def("narrow_broadcast_axes", Narrow);
}

}  // namespace ascend_reduce::binding
