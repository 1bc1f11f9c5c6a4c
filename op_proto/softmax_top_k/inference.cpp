#include "../common/inference.h"

#include "../../op_host/arg_top_k/operator.h"
#include "../../op_host/softmax_top_k/operator.h"

namespace ascend_reduce {

ge::graphStatus SoftmaxTopKOperator::InferTypes(gert::InferDataTypeContext* context) {
  return InferValuesAndIndicesTypes(context, kIndexType);
}

ShapeRange SoftmaxTopKOperator::OutputRange(const ShapeRange& x, const Verdict& verdict) {
  return ArgTopKOperator::OutputRange(x, verdict);
}

}  // namespace ascend_reduce
