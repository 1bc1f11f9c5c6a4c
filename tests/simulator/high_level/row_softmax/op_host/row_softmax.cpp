// A softmax whose tiling data holds the tiling of the high-level call.
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(RowSoftmaxTiling)
TILING_DATA_FIELD_DEF(uint32_t, scratchBytes);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(RowSoftmax, RowSoftmaxTiling)

static ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
  const ge::Shape shape({x.GetDim(0), x.GetDim(1)});
  RowSoftmaxTiling tiling;
  tiling.set_scratchBytes(2 * AscendC::GetSoftMaxMinTmpSize(shape, sizeof(float), false));
  AscendC::SoftMaxTilingFunc(shape, sizeof(float), tiling.get_scratchBytes(), tiling.softmax);
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(1);
}

}  // namespace optiling

namespace ops {

class RowSoftmax : public OpDef {
 public:
  explicit RowSoftmax(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling(optiling::Tile).AddConfig("ascend910b");
  }
};
OP_ADD(RowSoftmax);

}  // namespace ops
