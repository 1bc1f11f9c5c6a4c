#include "../common/definition.h"

#include "operator.h"

namespace ascend_reduce {

void ReduceOperator::Define(ops::OpDef& op) {
  const std::vector<Types> types = AllCombinations({ElementTypes(), HostInputTypes()});
  DeclareInput(op, "x", types[0]);
  DeclareHostInput(op, "axes", types[1]);
  DeclareOutput(op, "y", types[0]);
  op.Attr("keep_dims").AttrType(ops::OPTIONAL).Bool(false);
  op.Attr("noop_with_empty_axes").AttrType(ops::OPTIONAL).Bool(true);
}

}  // namespace ascend_reduce
