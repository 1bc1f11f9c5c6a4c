#include "../common/definition.h"

#include "operator.h"

namespace ascend_reduce {

void ArgTopKOperator::Define(ops::OpDef& op) {
  const std::vector<Types> types = AllCombinations({ElementTypes(), IndexTypes(), HostInputTypes()});
  DeclareInput(op, "x", types[0]);
  DeclareHostInput(op, "k", types[2]);
  DeclareOutput(op, "values", types[0]);
  DeclareOutput(op, "indices", types[1]);
  op.Attr("axis").AttrType(ops::OPTIONAL).Int(-1);
  op.Attr("get_max").AttrType(ops::OPTIONAL).Bool(true);
  op.Attr("index_dtype").AttrType(ops::OPTIONAL).Int(ge::DT_INT64);
}

}  // namespace ascend_reduce
