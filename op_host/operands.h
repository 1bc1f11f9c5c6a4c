// One view of a call, whichever of CANN's contexts it arrives in.
#pragma once

#include "register/op_def_registry.h"

namespace ascend_reduce {

// Where each attribute stands in its operator's definition.
enum ReduceAttribute { kReduceKeepDims, kReduceNoopWithEmptyAxes };
enum ArgAttribute { kArgAxis, kArgGetMax, kArgKeepDims, kArgSelectLastIndex, kArgIndexType };
enum TopKAttribute { kTopKAxis, kTopKGetMax, kTopKIndexType };

// What a callback is told about a call. Any pointer may be null.
struct Operands {
  const gert::Shape* shape;  // of x; in inference a size may be -1, and the whole shape {-2}
  ge::DataType type;
  const gert::Shape* integersShape;  // of the second input: axes, or k
  const gert::Tensor* integers;      // has no data on the host unless that input is a constant
  const gert::RuntimeAttrs* attributes;
};

Operands ReadOperands(const gert::InferShapeContext& context);
Operands ReadOperands(const gert::InferShapeRangeContext& context);  // at the upper end of the ranges
Operands ReadOperands(const gert::TilingContext& context);

}  // namespace ascend_reduce
