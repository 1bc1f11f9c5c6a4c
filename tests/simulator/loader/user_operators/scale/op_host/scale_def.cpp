// An operator as users write them: its definition here, and its callbacks in another file.
#include "register/op_def_registry.h"

namespace ops {
class ScaleCustom : public OpDef {
 public:
  explicit ScaleCustom(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Attr("factor").AttrType(REQUIRED).Float();
    Attr("forget_tail").AttrType(OPTIONAL).Bool(false);
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(ScaleCustom);
}  // namespace ops
