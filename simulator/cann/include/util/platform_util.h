// Short forms of what a tiling function asks about the chip.
#pragma once

#include <cstdint>

#include "exe_graph/runtime/tiling_context.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

template <class Context>
uint32_t GetAivCoreNum(Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}

template <class Context>
uint32_t GetAicCoreNum(Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
}

template <class Context>
uint32_t GetUbSize(Context* context) {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
      .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return bytes;
}

// CANN gives these numbers for every chip.
#define ASCEND_SIM_ROW(name, value)     \
  template <class Context>              \
  uint32_t name(Context* /*context*/) { \
    return value;                       \
  }
ASCEND_SIM_ROW(GetWorkspaceSize, ascend_sim::kSystemWorkspaceBytes)
ASCEND_SIM_ROW(GetUbBlockSize, 32)
ASCEND_SIM_ROW(GetVRegSize, 256)
ASCEND_SIM_ROW(GetCacheLineSize, 256)
ASCEND_SIM_ROW(GetSectorCacheLineSize, 128)
ASCEND_SIM_ROW(GetSimtMaxThreadNum, 2048)
ASCEND_SIM_ROW(GetSimtMaxDCacheSize, 131072)
ASCEND_SIM_ROW(GetNddmaDcacheSize, 8192)
#undef ASCEND_SIM_ROW

}  // namespace Ops::Base
