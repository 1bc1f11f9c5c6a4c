// TopKTopP as a graph sees it. docs/sampling.md has the rules. CANN's build generates its own prototype from
// op_host/top_k_top_p/definition.cpp, and a test checks that the two agree.
#pragma once

#include "graph/operator_reg.h"

namespace ge {

// The logits x, with -inf in place of the elements that top-k and then top-p sampling would never choose. It works
// along the last axis. k and p are scalars, or have one element for each row. p is float32, or has the type of x.
REG_OP(TopKTopP)
    .INPUT(x, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .OPTIONAL_INPUT(k, TensorType::IndexNumberType())
    .OPTIONAL_INPUT(p, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT16, DT_BF16, DT_FLOAT}))
    .OP_END_FACTORY_REG(TopKTopP)

}  // namespace ge
