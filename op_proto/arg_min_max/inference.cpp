#include "../common/inference.h"

#include "../../op_host/arg_min_max/operator.h"

namespace ascend_reduce {

ge::graphStatus ArgMinMaxOperator::InferTypes(gert::InferDataTypeContext* context) {
  return InferValuesAndIndicesTypes(context, kIndexType);
}

ShapeRange ArgMinMaxOperator::OutputRange(const ShapeRange& x, const Verdict& verdict) {
  return ReducedRange(x, verdict);
}

}  // namespace ascend_reduce
