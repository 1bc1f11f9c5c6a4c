// A base class for one way to tile an operator. An operator tries several in turn, until one is capable.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "exe_graph/runtime/tiling_context.h"
#include "log/log.h"
#include "tiling/platform/platform_ascendc.h"

#define ASCENDC_EXTERN_C

namespace Ops::Base {

struct AiCoreParams {
  uint64_t ubSize = 0, numBlocks = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

struct CompileInfoCommon {
  uint32_t aivNum, aicNum;
  uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
  int64_t coreNum;
  int32_t socVersion;
  uint32_t rsvd;
};

class TilingBaseClass {
 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;

  // Returns GRAPH_PARAM_INVALID if this way is not capable of the call.
  ge::graphStatus DoTiling() {
    using Self = TilingBaseClass;
    for (const auto step : {&Self::GetShapeAttrsInfo, &Self::GetPlatformInfo, &Self::RequireCapable, &Self::DoOpTiling,
                            &Self::DoLibApiTiling, &Self::GetWorkspaceSize, &Self::PostTiling}) {
      if (const ge::graphStatus status = (this->*step)(); status != ge::GRAPH_SUCCESS) return status;
    }
    context_->SetTilingKey(GetTilingKey());
    DumpTilingInfo();
    return ge::GRAPH_SUCCESS;
  }

  virtual void Reset(gert::TilingContext* context) { context_ = context; }

 protected:
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  virtual uint64_t GetTilingKey() const = 0;
  virtual void DumpTilingInfo() {}  // It only logs at the debug level, which is dropped here.

  static uint32_t CalcTschBlockDim(uint32_t parts, uint32_t cubeCores, uint32_t vectorCores) {
    const uint32_t perBlock = cubeCores == 0 || cubeCores > vectorCores ? 1 : vectorCores / cubeCores;
    return (parts + perBlock - 1) / perBlock;
  }

  std::string GetShapeDebugStr(const gert::Shape& shape) const { return ToString(shape); }
  std::string GetTensorDebugStr(const gert::StorageShape* shape, const gert::CompileTimeTensorDesc* tensor) const {
    return shape == nullptr || tensor == nullptr ? "none"
                                                 : ToString(tensor->GetDataType()) + ToString(shape->GetShape());
  }

  gert::TilingContext* context_;
  std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
  uint32_t blockDim_ = 0;
  uint64_t workspaceSize_ = 0;
  uint64_t tilingKey_ = 0;
  AiCoreParams aicoreParams_;

 private:
  ge::graphStatus RequireCapable() { return IsCapable() ? ge::GRAPH_SUCCESS : ge::GRAPH_PARAM_INVALID; }
};

}  // namespace Ops::Base
