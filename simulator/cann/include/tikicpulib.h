// The launch that CANN's CPU tests use. Link with ascend_sim_acl. A fault is thrown as ascend_sim::Fault, whose what()
// is the report.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "ascend_sim/chevrons.h"
#include "ascend_sim/device.h"
#include "kernel_operator.h"

enum class KernelMode : uint8_t { MIX_MODE, AIC_MODE, AIV_MODE };

namespace AscendC {

inline void* GmAlloc(size_t bytes) { return ascend_sim::AllocateGlobal(bytes); }
inline void GmFree(void* memory) { ascend_sim::FreeGlobal(memory); }
// Only vector cores are simulated.
inline void SetKernelMode(KernelMode /*mode*/) {}

}  // namespace AscendC

#define ICPU_SET_TILING_KEY(key) ::ascend_sim::UseTilingKey(key)
#ifndef ICPU_RUN_KF  // the lint has its own
#define ICPU_RUN_KF(kernel, blocks, ...)             \
  ::ascend_sim::Chevrons<::ascend_sim::RunFromHost>( \
      #kernel, #__VA_ARGS__, [&](auto&... ascendSimArguments) { kernel(ascendSimArguments...); }, blocks)(__VA_ARGS__)
#endif
