// The inference of shapes, types and ranges, for any operator. The sizes of x, its rank, and the values of a host input
// may all be unknown.
#pragma once

#include "../../op_host/common/operands.h"
#include "../../op_host/common/shapes.h"
#include "../../op_host/common/verdict.h"
#include "register/op_def_registry.h"

namespace ascend_reduce {

using Validator = Verdict (*)(const Operands& operands);

// Gives every output the shape that the validator has found.
ge::graphStatus InferShapes(gert::InferShapeContext* context, Validator validate);

ge::graphStatus InferRanges(gert::InferShapeRangeContext* context, Validator validate,
                            ShapeRange (*outputRange)(const ShapeRange& x, const Verdict& verdict));

// The only output gets the type of x.
ge::graphStatus InferValuesType(gert::InferDataTypeContext* context);

// The first output gets the type of x. The second gets the type that the attribute at position `indexType` names.
ge::graphStatus InferValuesAndIndicesTypes(gert::InferDataTypeContext* context, size_t indexType);

// The range of an output in which the verdict's axes are removed, or have size 1.
ShapeRange ReducedRange(const ShapeRange& x, const Verdict& verdict);

}  // namespace ascend_reduce
