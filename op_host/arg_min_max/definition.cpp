#include "../common/definition.h"

#include "operator.h"

namespace ascend_reduce {

void ArgMinMaxOperator::Define(ops::OpDef& op) {
  const std::vector<Types> types = AllCombinations({ElementTypes(), IndexTypes()});
  DeclareInput(op, "x", types[0]);
  DeclareOutput(op, "values", types[0]);
  DeclareOutput(op, "indices", types[1]);
  op.Attr("axis").AttrType(ops::REQUIRED).Int();
  op.Attr("get_max").AttrType(ops::OPTIONAL).Bool(true);
  op.Attr("keep_dims").AttrType(ops::OPTIONAL).Bool(false);
  op.Attr("select_last_index").AttrType(ops::OPTIONAL).Bool(false);
  op.Attr("index_dtype").AttrType(ops::OPTIONAL).Int(ge::DT_INT64);
}

}  // namespace ascend_reduce
