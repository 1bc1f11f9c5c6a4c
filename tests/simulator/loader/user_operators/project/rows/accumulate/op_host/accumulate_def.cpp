// state += x; y = 2 * x; facts tells what the tiling saw. The attribute `mischief` makes it misbehave.
#include "register/op_def_registry.h"

namespace ops {

class Accumulate : public OpDef {
 public:
  explicit Accumulate(const char* name) : OpDef(name) {
    Input("state").DataTypeList({ge::DT_INT32}).FormatList({ge::FORMAT_NCHW, ge::FORMAT_ND});
    Input("x").Follow("state");
    Input("length").DataTypeList({ge::DT_INT32, ge::DT_INT64});
    Output("state").Follow("state");
    Output("y").Follow("x");
    Output("facts").ParamType(OPTIONAL).DataType({ge::DT_INT32});
    Attr("mischief").AttrType(OPTIONAL).String("");
    Attr("weights").AttrType(OPTIONAL).ListFloat({1, 2});
    AICore().AddConfig("ascend910b");

    OpAICoreConfig a3;
    a3.Input("length").DataTypeList({ge::DT_INT64});
    AICore().AddConfig("ascend910_93", a3);
    OpAICoreConfig later;
    later.ExtendCfgInfo("opFile.value", "accumulate_apt").ExtendCfgInfo("opInterface.value", "accumulate_apt");
    AICore().AddConfig("ascend950", later);
  }
};

OP_ADD(Accumulate);

}  // namespace ops
