#include "inference.h"

#include "../../op_host/common/checks.h"

namespace ascend_reduce {
namespace {

// A call must pass if it is legal for some shape in the range. So a size that varies is validated as an unknown size.
gert::Shape WithVaryingSizesUnknown(const gert::Range<gert::Shape>& range) {
  gert::Shape shape = *range.GetMax();
  for (size_t axis = 0; axis < shape.GetDimNum() && !RankIsUnknown(shape); ++axis) {
    if (range.GetMin()->GetDim(axis) != shape.GetDim(axis)) shape.SetDim(axis, ge::UNKNOWN_DIM);
  }
  return shape;
}

bool HasBothEnds(const gert::Range<gert::Shape>* range) {
  return range != nullptr && range->GetMin() != nullptr && range->GetMax() != nullptr &&
         range->GetMin()->GetDimNum() == range->GetMax()->GetDimNum();
}

}  // namespace

ge::graphStatus InferShapes(gert::InferShapeContext* context, Validator validate) {
  if (context == nullptr) return ge::GRAPH_FAILED;
  const Verdict verdict = validate(ReadOperands(*context));
  for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
    gert::Shape* output = context->GetOutputShape(index);
    if (output == nullptr) return ge::GRAPH_FAILED;
    *output = verdict.output;
  }
  return Report(*context, verdict);
}

ge::graphStatus InferRanges(gert::InferShapeRangeContext* context, Validator validate,
                            ShapeRange (*outputRange)(const ShapeRange& x, const Verdict& verdict)) {
  if (context == nullptr || !HasBothEnds(context->GetInputShapeRange(0))) return ge::GRAPH_FAILED;
  Operands operands = ReadOperands(*context);
  gert::Shape shapes[kMaxInputs];
  for (size_t i = 0; i < kMaxInputs; ++i) {
    if (operands.inputs[i].shape == nullptr || !HasBothEnds(context->GetOptionalInputShapeRange(i))) continue;
    shapes[i] = WithVaryingSizesUnknown(*context->GetOptionalInputShapeRange(i));
    operands.inputs[i].shape = &shapes[i];
  }

  const Verdict verdict = validate(operands);
  if (verdict.error != ErrorKind::kNone) return Report(*context, verdict);
  const gert::Range<gert::Shape>& x = *context->GetInputShapeRange(0);
  const ShapeRange y = RankIsUnknown(verdict.output) ? ShapeRange{verdict.output, verdict.output}
                                                     : outputRange({*x.GetMin(), *x.GetMax()}, verdict);
  for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
    gert::Range<gert::Shape>* output = context->GetOutputShapeRange(index);
    if (output == nullptr || output->GetMin() == nullptr || output->GetMax() == nullptr) return ge::GRAPH_FAILED;
    *output->GetMin() = y.min;
    *output->GetMax() = y.max;
  }
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferValuesType(gert::InferDataTypeContext* context) {
  return context == nullptr ? ge::GRAPH_FAILED : context->SetOutputDataType(0, context->GetInputDataType(0));
}

ge::graphStatus InferValuesAndIndicesTypes(gert::InferDataTypeContext* context, size_t indexType) {
  if (InferValuesType(context) != ge::GRAPH_SUCCESS || context->GetAttrs() == nullptr) return ge::GRAPH_FAILED;
  const int64_t* type = context->GetAttrs()->GetInt(indexType);
  if (type == nullptr) return ge::GRAPH_FAILED;
  Verdict verdict;
  return CheckIndexType(*type, &verdict) ? context->SetOutputDataType(1, verdict.indexType) : Report(*context, verdict);
}

ShapeRange ReducedRange(const ShapeRange& x, const Verdict& verdict) {
  const bool keepDims = verdict.output.GetDimNum() == x.max.GetDimNum();
  return {ReducedShape(x.min, verdict.axes, keepDims), ReducedShape(x.max, verdict.axes, keepDims)};
}

}  // namespace ascend_reduce
