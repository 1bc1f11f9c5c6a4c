#include "../common/inference.h"

#include "../../op_host/arg_top_k/operator.h"

namespace ascend_reduce {

ge::graphStatus ArgTopKOperator::InferTypes(gert::InferDataTypeContext* context) {
  return InferValuesAndIndicesTypes(context, kIndexType);
}

// The searched axis has size k. An unknown k may be anything from 0 to the length of that axis.
ShapeRange ArgTopKOperator::OutputRange(const ShapeRange& x, const Verdict& verdict) {
  const size_t axis = __builtin_ctz(verdict.axes);
  ShapeRange y = x;
  y.min[axis] = verdict.integersKnown ? verdict.output[axis] : 0;
  if (verdict.integersKnown) y.max[axis] = verdict.output[axis];
  return y;
}

}  // namespace ascend_reduce
