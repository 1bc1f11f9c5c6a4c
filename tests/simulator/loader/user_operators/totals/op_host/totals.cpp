// Sums each tensor of a list, from an optional start. It has all its host code in one file, and a plain tiling struct.
#include "../op_kernel/totals_tiling.h"
#include "register/op_def_registry.h"

namespace ops {
namespace {

ge::graphStatus Tile(gert::TilingContext* context) {
  auto* tiling = context->GetTilingData<TotalsTiling>();
  const size_t count = context->GetIrInputInstanceInfo(0)->GetInstanceNum();
  if (count > kMostTotals) return ge::GRAPH_FAILED;
  for (size_t i = 0; i < count; ++i)
    tiling->sizes[i] = context->GetDynamicInputShape(0, i)->GetStorageShape().GetShapeSize();
  tiling->hasStart = context->GetOptionalInputDesc(1) != nullptr;
  return context->SetBlockDim(1);
}

}  // namespace

class TotalsCustom : public OpDef {
 public:
  explicit TotalsCustom(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Input("start").ParamType(OPTIONAL).DataType({ge::DT_INT16}).Format({ge::FORMAT_ND});
    Output("ys").ParamType(DYNAMIC).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(TotalsCustom);
}  // namespace ops
