// An operator with every kind of parameter. It writes out the numbers that it was given, and adds a scalar to its
// state.
#include <cstring>

#include "../op_kernel/echo_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace ops {
namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  auto* tiling = context->GetTilingData<EchoTiling>();
  *tiling = {};
  const auto see = [&](auto value) { tiling->seen[tiling->count++] = static_cast<float>(value); };
  const gert::RuntimeAttrs* attributes = context->GetAttrs();
  if (*attributes->GetInt(1) < 0) return ge::GRAPH_FAILED;
  tiling->stateSize = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  see(context->GetOptionalInputDesc(1) != nullptr);
  see(context->GetInputTensor(2)->GetData<int64_t>()[1]);
  see(context->GetInputTensor(3)->GetData<float>()[1]);
  see(context->GetInputTensor(4)->GetData<bool>()[1]);
  see(context->GetIrInputInstanceInfo(7)->GetInstanceNum());
  see(*attributes->GetBool(0));
  see(*attributes->GetInt(1));
  see(*attributes->GetFloat(2));
  see(std::strlen(attributes->GetStr(3)));
  see(attributes->GetListInt(4)->GetData()[1]);
  see(attributes->GetListFloat(5)->GetData()[1]);
  see(static_cast<const bool*>(attributes->GetAttrPointer<gert::ContinuousVector>(6)->GetData())[1]);
  see(*attributes->GetInt(7));
  see(platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv());
  return context->SetBlockDim(1);
}

}  // namespace

class Echo : public OpDef {
 public:
  explicit Echo(const char* name) : OpDef(name) {
    Input("state").DataType({ge::DT_FLOAT}).AutoContiguous();
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
    Input("integers").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
    Input("reals").DataType({ge::DT_FLOAT}).ValueDepend(REQUIRED);
    Input("flags").DataType({ge::DT_BOOL}).ValueDepend(REQUIRED);
    Input("step").Scalar().To("state");
    Input("steps").ScalarList().To(ge::DT_INT32);
    Input("list").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
    Output("state").DataType({ge::DT_FLOAT});
    Output("seen").DataType({ge::DT_FLOAT}).InitValue(ScalarVar(ScalarType::FLOAT32, -1));
    Output("copy").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
    Output("part").DataType({ge::DT_FLOAT}).OutputShapeDependOnCompute();
    Attr("flag").Bool();
    Attr("integer").Int();
    Attr("real").Float();
    Attr("text").AttrType(OPTIONAL).String("abc");
    Attr("integer_list").AttrType(OPTIONAL).ListInt({1, 2});
    Attr("real_list").AttrType(OPTIONAL).ListFloat({3, 4});
    Attr("flag_list").AttrType(OPTIONAL).ListBool({true, false});
    Attr("later").AttrType(OPTIONAL).Int(5).Version(2);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Echo);

}  // namespace ops
