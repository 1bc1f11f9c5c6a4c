#include "../common/inference.h"

#include "../../op_host/top_k_top_p/operator.h"

namespace ascend_reduce {

ge::graphStatus TopKTopPOperator::InferTypes(gert::InferDataTypeContext* context) { return InferValuesType(context); }

ShapeRange TopKTopPOperator::OutputRange(const ShapeRange& x, const Verdict& /*verdict*/) { return x; }

}  // namespace ascend_reduce
