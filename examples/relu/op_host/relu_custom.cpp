// The host's side of a whole operator, y = max(x, 0): its definition, its inference and its tiling.
#include "../op_kernel/relu_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

constexpr uint32_t kTileLength = 4096;

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const uint64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const uint64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  const uint64_t tiles = (length + kTileLength - 1) / kTileLength;
  const uint64_t tilesPerCore = (tiles + cores - 1) / cores;
  *context->GetTilingData<ReluTiling>() = {length, tilesPerCore * kTileLength, kTileLength};
  return context->SetBlockDim((tiles + tilesPerCore - 1) / tilesPerCore);
}

}  // namespace

namespace ops {

class ReluCustom : public OpDef {
 public:
  explicit ReluCustom(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(ReluCustom);

}  // namespace ops
