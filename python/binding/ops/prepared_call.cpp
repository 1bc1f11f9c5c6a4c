#include "prepared_call.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "../sim/convert.h"
#include "../sim/generic_call.h"

namespace ascend_reduce::binding {
namespace {

bool IsHostInput(const gert::Tensor& tensor) { return gert::TensorPlacementUtils::IsOnHost(tensor.GetPlacement()); }

// An array that uses the tensor's memory, and does not keep it alive.
py::object BorrowedArray(const gert::Tensor& tensor) {
  const gert::Shape& shape = tensor.GetStorageShape();
  const std::vector<py::ssize_t> sizes(&shape[0], &shape[0] + shape.GetDimNum());
  return py::array(ToDtype(tensor.GetDataType()), sizes, tensor.GetAddr(), py::none());
}

}  // namespace

void RaiseIfRefused(const Verdict& verdict) {
  if (verdict.error == ErrorKind::kAxis) RaiseAxisError(verdict.Message());
  if (verdict.error == ErrorKind::kType) throw py::type_error(verdict.Message());
  if (verdict.error == ErrorKind::kValue) throw py::value_error(verdict.Message());
}

PreparedCall::PreparedCall(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type)
    : arguments_(arguments) {
  const ops::OpDef::Fields& definition = arguments.op->Definition();
  call_ = {{{inputs_, definition.inputs.size()}},
           {{outputs_, definition.outputs.size()}},
           {attributes_, definition.attributes.size()}};
  inputs_[0].MutableStorageShape() = shape;
  inputs_[0].SetDataType(type);
  SetInputsAfterX(definition);
  SetAttributes(definition);
  Validate();
  arguments.op->runtime.Infer(call_);
}

bool PreparedCall::Matches(const CallArguments& arguments, const gert::Shape& shape, ge::DataType type) const {
  return inputs_[0].GetDataType() == type && inputs_[0].GetStorageShape() == shape && arguments_ == arguments;
}

void PreparedCall::SetInputsAfterX(const ops::OpDef::Fields& definition) {
  auto tensor = arguments_.tensors.begin();
  for (size_t i = 1; i < call_.inputs.size; ++i) {
    if (definition.inputs[i].Spec().valueDepend == ops::IGNORE) {
      inputs_[i].MutableStorageShape() = tensor->shape;
      inputs_[i].SetDataType(tensor->type);
      inputs_[i].SetExist(tensor->type != ge::DT_UNDEFINED);
      ++tensor;
    } else {
      inputs_[i].MutableStorageShape().AppendDim(static_cast<int64_t>(arguments_.integers.Size()));
      inputs_[i].SetDataType(ge::DT_INT64);
      inputs_[i].Place(arguments_.integers.begin(), gert::kOnHost);
    }
  }
  // As in an aclnn call, an absent input keeps its place, and its declaration has no tensor.
  if (std::all_of(call_.inputs.begin(), call_.inputs.end(), std::mem_fn(&gert::Tensor::IsExist))) return;
  for (size_t i = 0; i < call_.inputs.size; ++i) declared_.emplace_back(i, inputs_[i].IsExist() ? 1 : 0);
  call_.inputs.declared = {declared_.data(), declared_.size()};
}

void PreparedCall::SetAttributes(const ops::OpDef::Fields& definition) {
  size_t i = 0;
  for (const ops::OpAttrDef& declared : definition.attributes) {
    attributes_[i].kind = declared.Spec().value.kind;
    attributes_[i].flag = arguments_.attributes[i] != 0;
    attributes_[i].integer = arguments_.attributes[i];
    ++i;
  }
}

// The inference would refuse the same calls, but it can only return a status.
void PreparedCall::Validate() {
  const gert::InferShapeContext context(Type().c_str(), call_);
  Verdict verdict = arguments_.op->host.validate(ReadOperands(context));
  const bool isAboutK = verdict.argument != nullptr && std::string_view(verdict.argument) == "k";
  if (isAboutK && arguments_.nameOfK != nullptr) verdict.argument = arguments_.nameOfK;
  RaiseIfRefused(verdict);
  axes_ = verdict.axes;
}

py::tuple PreparedCall::ToPython(const std::function<py::object(const gert::Tensor&)>& describe) const {
  py::list inputs;
  py::list attributes;
  py::list outputs;
  for (const gert::Tensor& input : call_.inputs) {
    if (IsHostInput(input)) {
      inputs.append(ToList(input.GetData<int64_t>(), input.GetShapeSize()));
    } else {
      inputs.append(input.IsExist() ? describe(input) : py::none());
    }
  }
  for (size_t i = 0; i < call_.attributes.GetAttrNum(); ++i) attributes.append(ToObject(attributes_[i]));
  for (const gert::Tensor& output : call_.outputs) outputs.append(describe(output));
  return py::make_tuple(Type(), inputs, attributes, outputs);
}

void PreparedCall::SetTensor(size_t index, const void* data) {
  for (size_t i = 1; i < call_.inputs.size; ++i) {
    if (!IsHostInput(inputs_[i]) && index-- == 0) return inputs_[i].Place(data);
  }
}

ascend_sim::Tiling PreparedCall::Tile(const ascend_sim::Chip& chip) const {
  Verdict verdict;
  if (!CheckLaunchSize(inputs_[0].GetStorageShape(), &verdict) ||
      !CheckChip({chip.cores, chip.ubBytes}, arguments_.op->host.minUbBytes, &verdict)) {
    RaiseIfRefused(verdict);
  }
  return arguments_.op->runtime.Tile(call_, chip);
}

Explanation PreparedCall::Explain(const ascend_sim::Chip& chip) const {
  fe::PlatFormInfos platform = ascend_sim::PlatformOf(chip);
  return arguments_.op->host.explain(gert::TilingContext(Type().c_str(), call_, &platform, nullptr));
}

void PreparedCall::Launch(const Settings& settings, const void* x, void* values, void* indices) {
  inputs_[0].Place(x);
  outputs_[0].Place(values);
  outputs_[1].Place(indices);
  if (!settings.device.is_none()) {
    settings.device(*ToPython(BorrowedArray));
    return;
  }
  const ascend_sim::Chip& chip = settings.options.chip;
  if (chip.name != tiledFor_.name || chip.cores != tiledFor_.cores || chip.ubBytes != tiledFor_.ubBytes) {
    tiling_ = Tile(chip);
    tiledFor_ = chip;
  }
  ascend_sim::Execution execution;
  execution.repeatableGarbage = false;  // The tests check that these kernels never use uninitialised memory.
  WithoutGil([&] { arguments_.op->runtime.Execute(call_, tiling_, settings.options, execution); });
}

}  // namespace ascend_reduce::binding
