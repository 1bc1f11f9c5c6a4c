// ReduceMax and ReduceMin as a graph sees them. docs/operators.md has the rules for NaN and for empty tensors.
// CANN's build generates its own prototypes from op_host/reduce/definition.cpp, and a test checks that the two agree.
#pragma once

#include "graph/operator_reg.h"

namespace ge {

// The largest elements of x over `axes`, which is a scalar or a list with entries in [-rank, rank - 1].
//   keep_dims: the reduced axes stay, with size 1.
//   noop_with_empty_axes: an empty list gives a copy of x. If this is false, an empty list reduces every axis.
REG_OP(ReduceMax)
    .INPUT(x, TensorType::NumberType())
    .INPUT(axes, TensorType::IndexNumberType())
    .OUTPUT(y, TensorType::NumberType())
    .ATTR(keep_dims, Bool, false)
    .ATTR(noop_with_empty_axes, Bool, true)
    .OP_END_FACTORY_REG(ReduceMax)

    // The smallest elements of x over `axes`. The attributes are those of ReduceMax.
    REG_OP(ReduceMin)
    .INPUT(x, TensorType::NumberType())
    .INPUT(axes, TensorType::IndexNumberType())
    .OUTPUT(y, TensorType::NumberType())
    .ATTR(keep_dims, Bool, false)
    .ATTR(noop_with_empty_axes, Bool, true)
    .OP_END_FACTORY_REG(ReduceMin)

}  // namespace ge
