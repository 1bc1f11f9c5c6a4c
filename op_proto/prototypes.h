// The operators as a graph sees them. CANN's build generates its own copy from op_host/definitions.cpp, and a test
// holds the two together. docs/operators.md has the rules for NaN, ties and empty tensors.
#pragma once

#include "graph/operator_reg.h"

namespace ge {

// The largest elements of x over `axes`, a scalar or a list with entries in [-rank, rank - 1].
//   keep_dims: the reduced axes stay, with size 1.
//   noop_with_empty_axes: an empty list gives a copy of x. If false, it reduces every axis.
REG_OP(ReduceMax)
    .INPUT(x, TensorType::NumberType())
    .INPUT(axes, TensorType::IndexNumberType())
    .OUTPUT(y, TensorType::NumberType())
    .ATTR(keep_dims, Bool, false)
    .ATTR(noop_with_empty_axes, Bool, true)
    .OP_END_FACTORY_REG(ReduceMax)

    // As ReduceMax, for the smallest elements.
    REG_OP(ReduceMin)
    .INPUT(x, TensorType::NumberType())
    .INPUT(axes, TensorType::IndexNumberType())
    .OUTPUT(y, TensorType::NumberType())
    .ATTR(keep_dims, Bool, false)
    .ATTR(noop_with_empty_axes, Bool, true)
    .OP_END_FACTORY_REG(ReduceMin)

    // The largest or smallest element along one axis of x, and its position there.
    //   select_last_index: of equal elements the last wins, not the first.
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

    // The k largest or smallest elements along one axis of x, best first and equal ones in their order, and their
    // positions. k is a scalar or a list of one, from 0 to the axis's length.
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
