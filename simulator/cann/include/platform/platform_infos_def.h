// The description of a chip that an operator's host code gets.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "ascend_sim/api.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

// Most operators read it through platform_ascendc::PlatformAscendC.
class ASCEND_SIM_API PlatFormInfos {
 public:
  uint32_t GetCoreNum() const { return vectorCores; }
  uint32_t GetCoreNumByType(const std::string& type) const { return type == "VectorCore" ? vectorCores : CubeCores(); }
  void GetLocalMemSize(const LocalMemType& type, uint64_t& bytes) const {
    const uint64_t sizes[] = {64 << 10, 64 << 10, 128 << 10, 512 << 10, l2Bytes, ubBytes};
    bytes = type <= LocalMemType::UB ? sizes[static_cast<int>(type)] : 0;
  }

  // These read a section of CANN's .ini file for the chip, or one value. They return false for what is not known here.
  bool GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const;
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  template <class... Arguments>
  bool GetPlatformResWithLock(Arguments&&... arguments) const {
    return GetPlatformRes(arguments...);
  }

  // The rest is the simulator's own.
  uint32_t CubeCores() const { return (vectorCores + 1) / 2; }

  const char* chip;    // such as "Ascend910B2"
  const char* family;  // such as "Ascend910B"
  uint32_t vectorCores;
  uint64_t ubBytes;
  uint64_t l2Bytes;
  uint32_t megahertz;
};

}  // namespace fe

namespace ascend_sim {

// The start of every workspace belongs to the system. A kernel's `workspace` argument points past it.
constexpr uint32_t kSystemWorkspaceBytes = 16 * 1024 * 1024;

// The chip that host code sees if it asks without a context.
ASCEND_SIM_API fe::PlatFormInfos& CurrentPlatform();

}  // namespace ascend_sim
