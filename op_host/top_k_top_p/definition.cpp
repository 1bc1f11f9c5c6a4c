#include "../common/definition.h"

#include "operator.h"

namespace ascend_reduce {

// p is float32, or has the type of x.
void TopKTopPOperator::Define(ops::OpDef& op) {
  const std::vector<Types> all = AllCombinations({FloatTypes(), IndexTypes(), FloatTypes()});
  Types x;
  Types k;
  Types p;
  for (size_t i = 0; i < all[0].size(); ++i) {
    if (all[2][i] != ge::DT_FLOAT && all[2][i] != all[0][i]) continue;
    x.push_back(all[0][i]);
    k.push_back(all[1][i]);
    p.push_back(all[2][i]);
  }
  DeclareInput(op, "x", x);
  DeclareOptionalInput(op, "k", k);
  DeclareOptionalInput(op, "p", p);
  DeclareOutput(op, "y", x);
}

}  // namespace ascend_reduce
