#include "../common/definition.h"

#include "operator.h"

namespace ascend_reduce {

void SoftmaxTopKOperator::Define(ops::OpDef& op) {
  const std::vector<Types> types = AllCombinations({FloatTypes(), IndexTypes()});
  DeclareInput(op, "x", types[0]);
  DeclareOutput(op, "values", types[0]);
  DeclareOutput(op, "indices", types[1]);
  op.Attr("k").AttrType(ops::REQUIRED).Int();
  op.Attr("renormalize").AttrType(ops::OPTIONAL).Bool(false);
  op.Attr("index_dtype").AttrType(ops::OPTIONAL).Int(ge::DT_INT64);
}

}  // namespace ascend_reduce
