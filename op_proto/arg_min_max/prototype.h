// ArgMinMax as a graph sees it. docs/operators.md has the rules for NaN, ties and empty tensors. CANN's build generates
// its own prototype from op_host/arg_min_max/definition.cpp, and a test checks that the two agree.
#pragma once

#include "graph/operator_reg.h"

namespace ge {

// The largest or smallest element along one axis of x, and its position on that axis.
//   select_last_index: among equal elements, the last one wins instead of the first.
//   index_dtype: DT_INT32 or DT_INT64.
REG_OP(ArgMinMax)
    .INPUT(x, TensorType::RealNumberType())
    .OUTPUT(values, TensorType::RealNumberType())
    .OUTPUT(indices, TensorType::IndexNumberType())
    .REQUIRED_ATTR(axis, Int)
    .ATTR(get_max, Bool, true)
    .ATTR(keep_dims, Bool, false)
    .ATTR(select_last_index, Bool, false)
    .ATTR(index_dtype, Int, DT_INT64)
    .OP_END_FACTORY_REG(ArgMinMax)

}  // namespace ge
