#include "operands.h"

#include <algorithm>

namespace ascend_reduce {
namespace {

ge::DataType TypeOf(const gert::ExtendedKernelContext& context, size_t index) {
  const gert::CompileTimeTensorDesc* description = context.GetInputDesc(index);
  return description == nullptr ? ge::DT_UNDEFINED : description->GetDataType();
}

template <class T>
const T* Largest(const gert::Range<T>* range) {
  return range == nullptr ? nullptr : range->GetMax();
}

Input ReadInput(const gert::InferShapeContext& context, size_t index) {
  return {context.GetInputShape(index), TypeOf(context, index), context.GetInputTensor(index)};
}

Input ReadInput(const gert::TilingContext& context, size_t index) {
  const gert::StorageShape* shape = context.GetInputShape(index);
  return {shape == nullptr ? nullptr : &shape->GetStorageShape(), TypeOf(context, index),
          context.GetInputTensor(index)};
}

Input ReadInput(const gert::InferShapeRangeContext& context, size_t index) {
  // The first input is never a host input, so CANN has no range of tensors for it.
  return {Largest(context.GetInputShapeRange(index)), TypeOf(context, index),
          index == 0 ? nullptr : Largest(context.GetInputTensorRange(index))};
}

template <class Context>
Operands Read(const Context& context) {
  Operands operands{};
  operands.attributes = context.GetAttrs();
  // Not all of CANN's getters check an index against the number of inputs.
  const size_t count = std::min<size_t>(context.GetComputeNodeInputNum(), kMaxInputs);
  for (size_t index = 0; index < count; ++index) operands.inputs[index] = ReadInput(context, index);
  return operands;
}

}  // namespace

Operands ReadOperands(const gert::InferShapeContext& context) { return Read(context); }

Operands ReadOperands(const gert::TilingContext& context) { return Read(context); }

Operands ReadOperands(const gert::InferShapeRangeContext& context) { return Read(context); }

}  // namespace ascend_reduce
