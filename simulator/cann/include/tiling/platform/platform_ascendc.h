// What a tiling function may ask about the chip.
#pragma once

#include <algorithm>
#include <cstdint>

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, ASCEND910_95 = ASCEND950, AS31XM1, ASCEND031,
  ASCEND035, ASCEND310, ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS, HI3796CV300ES,
  MC61AM21A, MC62, MC62CM12A = MC62, SD3403, KIRINX90, KIRIN9030, MC32DM11A, ASCEND350, RESERVED_VERSION = 99999,
};
// clang-format on

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos* platform) : platform_(platform) {}

  // CANN reports the A3 as ASCEND910B too.
  SocVersion GetSocVersion() const { return SocVersion::ASCEND910B; }
  NpuArch GetCurNpuArch() const { return NpuArch::DAV_2201; }

  uint32_t GetCoreNum() const { return platform_->vectorCores; }
  uint32_t GetCoreNumAiv() const { return platform_->vectorCores; }
  uint32_t GetCoreNumAic() const { return platform_->CubeCores(); }
  uint32_t GetCoreNumVector() const { return 0; }  // Only the 310P has such extra cores.
  uint32_t GetVecRegLen() const { return 0; }      // Only later chips have vector registers.

  // The number of blocks that a launch needs for this many parts, if each block has a cube core and its vector cores.
  uint32_t CalcTschNumBlocks(uint32_t parts, uint32_t cubeCores, uint32_t vectorCores) const {
    if (cubeCores == 0 || cubeCores > vectorCores) return parts;
    const uint32_t perBlock = vectorCores / cubeCores;
    const uint32_t blocks = (parts + perBlock - 1) / perBlock;
    return perBlock == 2 && blocks > cubeCores ? 0 : blocks;
  }
  uint32_t CalcTschBlockDim(uint32_t parts, uint32_t cubeCores, uint32_t vectorCores) const {
    return CalcTschNumBlocks(parts, cubeCores, vectorCores);
  }

  uint32_t GetLibApiWorkSpaceSize() const { return ascend_sim::kSystemWorkspaceBytes; }
  uint32_t GetResCubeGroupWorkSpaceSize() const { return 1 << 20; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1 << 20; }

  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192U << static_cast<uint32_t>(size); }

  // CANN keeps the last 256 bytes of the chip's unified buffer and of its L1 buffer for itself.
  void GetCoreMemSize(const CoreMemType& type, uint64_t& bytes) const {
    constexpr uint64_t kReportedUbBytes = (192 * 1024) - 256;
    platform_->GetLocalMemSize(static_cast<fe::LocalMemType>(type), bytes);
    if (type == CoreMemType::UB) bytes = std::min(bytes, kReportedUbBytes) - reserved_;
    if (type == CoreMemType::L1) bytes -= 256;
  }

 private:
  fe::PlatFormInfos* platform_;
  uint32_t reserved_ = 0;
};

class PlatformAscendCManager {
 public:
  // It describes the simulated chip, whichever one is named.
  static PlatformAscendC* GetInstance(const char* /*chip*/ = nullptr) {
    static PlatformAscendC platform(&ascend_sim::CurrentPlatform());
    return &platform;
  }
};

}  // namespace platform_ascendc
