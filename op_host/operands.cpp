#include "operands.h"

namespace ascend_reduce {
namespace {

ge::DataType TypeOfX(const gert::ExtendedKernelContext& context) {
  const gert::CompileTimeTensorDesc* description = context.GetInputDesc(0);
  return description == nullptr ? ge::DT_UNDEFINED : description->GetDataType();
}

// CANN does not check an index against the number of inputs everywhere.
bool HasIntegers(const gert::ExtendedKernelContext& context) { return context.GetComputeNodeInputNum() > 1; }

template <class T>
const T* Upper(const gert::Range<T>* range) {
  return range == nullptr ? nullptr : range->GetMax();
}

const gert::Shape* Stored(const gert::StorageShape* shape) {
  return shape == nullptr ? nullptr : &shape->GetStorageShape();
}

}  // namespace

Operands ReadOperands(const gert::InferShapeContext& context) {
  const bool two = HasIntegers(context);
  return {context.GetInputShape(0), TypeOfX(context), two ? context.GetInputShape(1) : nullptr,
          two ? context.GetInputTensor(1) : nullptr, context.GetAttrs()};
}

Operands ReadOperands(const gert::InferShapeRangeContext& context) {
  const bool two = HasIntegers(context);
  return {Upper(context.GetInputShapeRange(0)), TypeOfX(context), two ? Upper(context.GetInputShapeRange(1)) : nullptr,
          two ? Upper(context.GetInputTensorRange(1)) : nullptr, context.GetAttrs()};
}

Operands ReadOperands(const gert::TilingContext& context) {
  const bool two = HasIntegers(context);
  return {Stored(context.GetInputShape(0)), TypeOfX(context), two ? Stored(context.GetInputShape(1)) : nullptr,
          two ? context.GetInputTensor(1) : nullptr, context.GetAttrs()};
}

}  // namespace ascend_reduce
