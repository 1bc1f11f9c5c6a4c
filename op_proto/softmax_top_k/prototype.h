// SoftmaxTopK as a graph sees it. docs/sampling.md has the rules for NaN, ties and rounding. CANN's build generates its
// own prototype from op_host/softmax_top_k/definition.cpp, and a test checks that the two agree.
#pragma once

#include "graph/operator_reg.h"

namespace ge {

// The positions of the k largest elements along the last axis of x, as ArgTopK gives them, and the softmax of the row
// at those positions. With renormalize, the softmax is over those k elements alone. k is from 0 to the axis's length.
REG_OP(SoftmaxTopK)
    .INPUT(x, TensorType::FLOAT())
    .OUTPUT(values, TensorType::FLOAT())
    .OUTPUT(indices, TensorType::IndexNumberType())
    .REQUIRED_ATTR(k, Int)
    .ATTR(renormalize, Bool, false)
    .ATTR(index_dtype, Int, DT_INT64)
    .OP_END_FACTORY_REG(SoftmaxTopK)

}  // namespace ge
