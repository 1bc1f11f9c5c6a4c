// ArgTopK as a graph sees it. docs/operators.md has the rules for NaN, ties and empty tensors. CANN's build generates
// its own prototype from op_host/arg_top_k/definition.cpp, and a test checks that the two agree.
#pragma once

#include "graph/operator_reg.h"

namespace ge {

// The k largest or smallest elements along one axis of x, and their positions on that axis. The best element comes
// first, and equal elements keep their order. k is a scalar or a list of one number, from 0 to the length of the axis.
REG_OP(ArgTopK)
    .INPUT(x, TensorType::RealNumberType())
    .INPUT(k, TensorType::IndexNumberType())
    .OUTPUT(values, TensorType::RealNumberType())
    .OUTPUT(indices, TensorType::IndexNumberType())
    .ATTR(axis, Int, -1)
    .ATTR(get_max, Bool, true)
    .ATTR(index_dtype, Int, DT_INT64)
    .OP_END_FACTORY_REG(ArgTopK)

}  // namespace ge
