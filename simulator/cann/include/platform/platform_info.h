// The older way to ask about the chip. It needs no context, so inference functions use it.
#pragma once

#include <cstdint>
#include <string>

#include "platform/platform_infos_def.h"

namespace fe {

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt, vector_core_cnt;
    uint64_t l2_size;
  } soc_info;
  struct {
    uint64_t ub_size;
  } ai_core_spec;
};

struct OptionalInfo {
  std::string soc_version;
};

class OptionalInfos {};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager manager;
    return manager;
  }

  // These return 0 for success.
  uint32_t InitializePlatformInfo() const { return 0; }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
    const PlatFormInfos& platform = ascend_sim::CurrentPlatform();
    info = {{platform.family}, {platform.CubeCores(), platform.vectorCores, platform.l2Bytes}, {platform.ubBytes}};
    optional = {platform.chip};
    return 0;
  }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatFormInfos& platform, OptionalInfos& /*optional*/) const {
    platform = ascend_sim::CurrentPlatform();
    return 0;
  }
};

}  // namespace fe
