// What a tiling function may ask about the chip.
#pragma once

#include <cstdint>

#include "platform/platform_infos_def.h"

namespace platform_ascendc {

enum class CoreMemType { L2 = 4, UB = 5 };

// CANN reports the A3 as ASCEND910B too.
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B };

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  uint32_t GetCoreNum() const { return platform_->vectorCores; }
  uint32_t GetCoreNumAiv() const { return platform_->vectorCores; }
  uint32_t GetLibApiWorkSpaceSize() const { return ascend_sim::kSystemWorkspaceBytes; }
  SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
  void GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
    bytes = type == CoreMemType::UB ? platform_->ubBytes : platform_->l2Bytes;
  }

 private:
  fe::PlatFormInfos* platform_;
};

}  // namespace platform_ascendc
