// Answers host code's questions about the chip.
#include <cmath>
#include <string_view>

#include "ascend_sim/operator.h"

namespace ascend_sim {

fe::PlatFormInfos PlatformOf(const Chip& chip) {
  const char* family = std::string_view(chip.name).rfind("Ascend910_93", 0) == 0 ? "Ascend910_93" : "Ascend910B";
  return {chip.name,    family,       chip.cores,
          chip.ubBytes, chip.l2Bytes, static_cast<uint32_t>(std::lround(chip.gigahertz * 1000))};
}

fe::PlatFormInfos& CurrentPlatform() {
  static fe::PlatFormInfos platform = PlatformOf(Chips().front());
  return platform;
}

}  // namespace ascend_sim

namespace fe {

bool PlatFormInfos::GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const {
  using std::to_string;
  const auto size = [this](LocalMemType type) {
    uint64_t bytes = 0;
    GetLocalMemSize(type, bytes);
    return to_string(bytes);
  };
  const std::map<std::string, std::map<std::string, std::string>> sections = {
      {"version",
       {{"SoC_version", chip}, {"Short_SoC_version", family}, {"AIC_version", "AIC-C-220"}, {"NpuArch", "2201"}}},
      {"SoCInfo",
       {{"ai_core_cnt", to_string(CubeCores())},
        {"cube_core_cnt", to_string(CubeCores())},
        {"vector_core_cnt", to_string(vectorCores)},
        {"l2_size", to_string(l2Bytes)},
        {"core_type_list", "CubeCore,VectorCore"},
        {"cube_vector_combine", "split"},
        {"support_bf16", "1"}}},
      {"AICoreSpec",
       {{"cube_freq", to_string(megahertz)},
        {"l0_a_size", size(LocalMemType::L0_A)},
        {"l0_b_size", size(LocalMemType::L0_B)},
        {"l0_c_size", size(LocalMemType::L0_C)},
        {"l1_size", size(LocalMemType::L1)},
        {"ub_size", size(LocalMemType::UB)},
        {"ubblock_size", "32"}}},
  };
  const auto found = sections.find(section);
  if (found != sections.end()) values = found->second;
  return found != sections.end();
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
  std::map<std::string, std::string> values;
  if (!GetPlatformRes(section, values) || values.count(key) == 0) return false;
  value = values[key];
  return true;
}

}  // namespace fe
