#pragma once

#include <cstdint>

namespace fe {

// Opaque in CANN: read it through platform_ascendc::PlatformAscendC.
class PlatFormInfos {
 public:
  uint32_t vectorCores;
  uint64_t ubBytes;
  uint64_t l2Bytes;
};

}  // namespace fe

namespace ascend_sim {

// The start of every workspace belongs to the system. A kernel's `workspace` argument points past it.
constexpr uint32_t kSystemWorkspaceBytes = 16 * 1024 * 1024;

}  // namespace ascend_sim
