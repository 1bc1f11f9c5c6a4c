// Short forms of what a tiling function asks about the chip.
#pragma once

#include <cstdint>

#include "ascend_sim/basics.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

template <class Context>
uint32_t GetUbBlockSize(Context* /*context*/) {
  return ascend_sim::kBlockBytes;
}

template <class Context>
uint32_t GetAivCoreNum(Context* context) {
  return context->GetPlatformInfo()->vectorCores;
}

template <class Context>
uint32_t GetUbSize(Context* context) {
  return context->GetPlatformInfo()->ubBytes;
}

}  // namespace Ops::Base
