#include "inference.h"

#include <algorithm>

#include "../op_host/validate.h"

namespace ascend_reduce {
namespace {

template <class Problem>
using Validator = Validated<Problem> (*)(const Operands&);

template <class Problem>
ge::graphStatus InferShapes(gert::InferShapeContext* context, Validator<Problem> validate) {
  if (context == nullptr) return ge::GRAPH_FAILED;
  const Validated<Problem> verdict = validate(ReadOperands(*context));
  for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
    gert::Shape* output = context->GetOutputShape(index);
    if (output == nullptr) return ge::GRAPH_FAILED;
    *output = verdict.output;
  }
  return Report(*context, verdict);
}

// The first output has x's type.
ge::graphStatus InferValuesType(gert::InferDataTypeContext* context) {
  return context == nullptr ? ge::GRAPH_FAILED : context->SetOutputDataType(0, context->GetInputDataType(0));
}

ge::graphStatus InferValuesAndIndicesTypes(gert::InferDataTypeContext* context, size_t attribute) {
  if (InferValuesType(context) != ge::GRAPH_SUCCESS || context->GetAttrs() == nullptr) return ge::GRAPH_FAILED;
  const int64_t* type = context->GetAttrs()->GetInt(attribute);
  Verdict verdict;
  if (type == nullptr) return ge::GRAPH_FAILED;
  if (!ValidateIndexType(*type, &verdict)) return Report(*context, verdict);
  return context->SetOutputDataType(1, static_cast<ge::DataType>(*type));
}

// The smallest and the largest that each size can be. An upper bound of -1 is no limit. A lower bound is never
// overstated, since a graph drops its test for empty outputs when 0 is outside the range.
struct Bounds {
  gert::Shape min;
  gert::Shape max;
};

int64_t LargerLimit(int64_t a, int64_t b) { return a < 0 || b < 0 ? -1 : std::max(a, b); }

Bounds ReducedBounds(const Bounds& x, uint32_t axes, bool keepDims) {
  return {ReducedShape(x.min, axes, keepDims), ReducedShape(x.max, axes, keepDims)};
}

Bounds ReduceBounds(const Bounds& x, const Validated<ReduceProblem>& verdict) {
  const size_t rank = verdict.output.GetDimNum();
  const bool keepsRank = rank == x.max.GetDimNum();
  if (verdict.integersKnown) return ReducedBounds(x, verdict.axes, keepsRank);
  Bounds y;
  if (keepsRank) {  // each axis is either x's or 1
    for (size_t axis = 0; axis < rank; ++axis) {
      y.min.AppendDim(std::min<int64_t>(x.min[axis], 1));
      y.max.AppendDim(LargerLimit(x.max[axis], 1));
    }
    return y;
  }
  int64_t smallest = x.min[0];  // each axis may be any of x's
  int64_t largest = x.max[0];
  for (size_t axis = 1; axis < x.max.GetDimNum(); ++axis) {
    smallest = std::min(smallest, x.min[axis]);
    largest = LargerLimit(largest, x.max[axis]);
  }
  for (size_t axis = 0; axis < rank; ++axis) {
    y.min.AppendDim(smallest);
    y.max.AppendDim(largest);
  }
  return y;
}

Bounds ArgBounds(const Bounds& x, const Validated<ArgProblem>& verdict) {
  return ReducedBounds(x, verdict.axes, verdict.output.GetDimNum() == x.max.GetDimNum());
}

Bounds TopKBounds(const Bounds& x, const Validated<TopKProblem>& verdict) {
  const size_t axis = __builtin_ctz(verdict.axes);
  Bounds y = x;
  y.min[axis] = verdict.integersKnown ? verdict.problem.k : 0;
  if (verdict.integersKnown) y.max[axis] = verdict.problem.k;
  return y;
}

// What is legal for some shape in the range must pass, so a size that varies is validated as an unknown one.
gert::Shape FixedSizes(const gert::Range<gert::Shape>& range) {
  gert::Shape shape = *range.GetMax();
  for (size_t axis = 0; axis < shape.GetDimNum() && !RankIsUnknown(shape); ++axis) {
    if (range.GetMin()->GetDim(axis) != shape.GetDim(axis)) shape.SetDim(axis, ge::UNKNOWN_DIM);
  }
  return shape;
}

bool IsWhole(const gert::Range<gert::Shape>* range) {
  return range != nullptr && range->GetMin() != nullptr && range->GetMax() != nullptr &&
         range->GetMin()->GetDimNum() == range->GetMax()->GetDimNum();
}

template <class Problem>
ge::graphStatus InferRanges(gert::InferShapeRangeContext* context, Validator<Problem> validate,
                            Bounds (*bound)(const Bounds&, const Validated<Problem>&)) {
  if (context == nullptr || !IsWhole(context->GetInputShapeRange(0))) return ge::GRAPH_FAILED;
  const gert::Range<gert::Shape>& x = *context->GetInputShapeRange(0);
  Operands operands = ReadOperands(*context);
  const gert::Shape shape = FixedSizes(x);
  operands.shape = &shape;
  gert::Shape integersShape;
  if (operands.integersShape != nullptr && IsWhole(context->GetInputShapeRange(1))) {
    integersShape = FixedSizes(*context->GetInputShapeRange(1));
    operands.integersShape = &integersShape;
  }

  const Validated<Problem> verdict = validate(operands);
  if (verdict.error != ErrorKind::kNone) return Report(*context, verdict);
  const Bounds y = RankIsUnknown(verdict.output) ? Bounds{verdict.output, verdict.output}
                                                 : bound({*x.GetMin(), *x.GetMax()}, verdict);
  for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
    gert::Range<gert::Shape>* output = context->GetOutputShapeRange(index);
    if (output == nullptr || output->GetMin() == nullptr || output->GetMax() == nullptr) return ge::GRAPH_FAILED;
    *output->GetMin() = y.min;
    *output->GetMax() = y.max;
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace

ge::graphStatus InferReduceShape(gert::InferShapeContext* context) { return InferShapes(context, ValidateReduce); }

ge::graphStatus InferReduceType(gert::InferDataTypeContext* context) { return InferValuesType(context); }

ge::graphStatus InferReduceRange(gert::InferShapeRangeContext* context) {
  return InferRanges(context, ValidateReduce, ReduceBounds);
}

ge::graphStatus InferArgShape(gert::InferShapeContext* context) { return InferShapes(context, ValidateArg); }

ge::graphStatus InferArgType(gert::InferDataTypeContext* context) {
  return InferValuesAndIndicesTypes(context, kArgIndexType);
}

ge::graphStatus InferArgRange(gert::InferShapeRangeContext* context) {
  return InferRanges(context, ValidateArg, ArgBounds);
}

ge::graphStatus InferTopKShape(gert::InferShapeContext* context) { return InferShapes(context, ValidateTopK); }

ge::graphStatus InferTopKType(gert::InferDataTypeContext* context) {
  return InferValuesAndIndicesTypes(context, kTopKIndexType);
}

ge::graphStatus InferTopKRange(gert::InferShapeRangeContext* context) {
  return InferRanges(context, ValidateTopK, TopKBounds);
}

}  // namespace ascend_reduce
