// Shape, type and range inference. Sizes, the rank and the values of axes and k may all be unknown.
#pragma once

#include "register/op_def_registry.h"

namespace ascend_reduce {

ge::graphStatus InferReduceShape(gert::InferShapeContext* context);
ge::graphStatus InferReduceType(gert::InferDataTypeContext* context);
ge::graphStatus InferReduceRange(gert::InferShapeRangeContext* context);

ge::graphStatus InferArgShape(gert::InferShapeContext* context);
ge::graphStatus InferArgType(gert::InferDataTypeContext* context);
ge::graphStatus InferArgRange(gert::InferShapeRangeContext* context);

ge::graphStatus InferTopKShape(gert::InferShapeContext* context);
ge::graphStatus InferTopKType(gert::InferDataTypeContext* context);
ge::graphStatus InferTopKRange(gert::InferShapeRangeContext* context);

}  // namespace ascend_reduce
