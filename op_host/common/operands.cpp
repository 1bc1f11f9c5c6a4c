#include "operands.h"

namespace ascend_reduce {
namespace {

// A graph leaves an absent input out of its list of tensors. So inputs are read by their position in the definition,
// which is what the getters for optional inputs take. They serve required inputs too.
ge::DataType TypeOf(const gert::ExtendedKernelContext& context, size_t index) {
  const gert::CompileTimeTensorDesc* description = context.GetOptionalInputDesc(index);
  return description == nullptr ? ge::DT_UNDEFINED : description->GetDataType();
}

template <class T>
const T* Largest(const gert::Range<T>* range) {
  return range == nullptr ? nullptr : range->GetMax();
}

Input ReadInput(const gert::InferShapeContext& context, size_t index) {
  return {context.GetOptionalInputShape(index), TypeOf(context, index), context.GetOptionalInputTensor(index)};
}

Input ReadInput(const gert::TilingContext& context, size_t index) {
  const gert::StorageShape* shape = context.GetOptionalInputShape(index);
  return {shape == nullptr ? nullptr : &shape->GetStorageShape(), TypeOf(context, index),
          context.GetOptionalInputTensor(index)};
}

Input ReadInput(const gert::InferShapeRangeContext& context, size_t index) {
  // Only a host input has a range of tensors. That is never the first input, and no absent input comes before it.
  const bool mayBeOnHost = index > 0 && index < context.GetComputeNodeInputNum();
  return {Largest(context.GetOptionalInputShapeRange(index)), TypeOf(context, index),
          mayBeOnHost ? Largest(context.GetInputTensorRange(index)) : nullptr};
}

template <class Context>
Operands Read(const Context& context) {
  Operands operands{};
  operands.attributes = context.GetAttrs();
  for (size_t index = 0; index < kMaxInputs; ++index) operands.inputs[index] = ReadInput(context, index);
  return operands;
}

}  // namespace

Operands ReadOperands(const gert::InferShapeContext& context) { return Read(context); }

Operands ReadOperands(const gert::TilingContext& context) { return Read(context); }

Operands ReadOperands(const gert::InferShapeRangeContext& context) { return Read(context); }

}  // namespace ascend_reduce
