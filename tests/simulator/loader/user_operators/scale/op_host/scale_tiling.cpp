#include "scale_tiling.h"

#include "log/log.h"
#include "register/op_impl_registry.h"

namespace optiling {
namespace {

ge::graphStatus Flatten(gert::InferShapeContext* context) {
  gert::Shape* shape = context->GetOutputShape(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, shape);
  shape->SetDimNum(0);
  shape->AppendDim(context->GetInputShape(0)->GetShapeSize());
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const auto count = static_cast<uint32_t>(context->GetInputShape(0)->GetStorageShape().GetShapeSize());
  OP_CHECK_IF(count > 1000, OP_LOGE(context, "%u elements are too many", count), return ge::GRAPH_FAILED);
  const float factors[kFactors] = {0, *context->GetAttrs()->GetFloat(0)};
  ScaleTiling tiling;
  tiling.set_count(count);
  tiling.set_factors(factors);
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  context->SetTilingKey(*context->GetAttrs()->GetBool(1) ? 1 : 0);
  return context->SetBlockDim(1);
}

}  // namespace

IMPL_OP_INFERSHAPE(ScaleCustom).InferShape(Flatten);
IMPL_OP_OPTILING(ScaleCustom).Tiling(Tile);
}  // namespace optiling
