// The chips that can be simulated.
#include "ascend_sim/launch.h"
#include "support/text.h"

namespace ascend_sim {

const std::vector<Chip>& Chips() {
  constexpr uint64_t kMib = 1 << 20;
  static const std::vector<Chip> kChips = {
      {"Ascend910B2", 48, kUbBytes, 1.8, 192 * kMib},     {"Ascend910B1", 48, kUbBytes, 1.85, 192 * kMib},
      {"Ascend910B2C", 48, kUbBytes, 1.8, 192 * kMib},    {"Ascend910B3", 40, kUbBytes, 1.8, 192 * kMib},
      {"Ascend910B4", 40, kUbBytes, 1.5, 96 * kMib},      {"Ascend910B4-1", 40, kUbBytes, 1.5, 168 * kMib},
      {"Ascend910_9391", 48, kUbBytes, 1.85, 192 * kMib}, {"Ascend910_9392", 48, kUbBytes, 1.85, 192 * kMib},
      {"Ascend910_9381", 48, kUbBytes, 1.8, 192 * kMib},  {"Ascend910_9382", 48, kUbBytes, 1.8, 192 * kMib},
      {"Ascend910_9372", 40, kUbBytes, 1.8, 192 * kMib},  {"Ascend910_9362", 40, kUbBytes, 1.5, 168 * kMib},
      {"Ascend910_9363", 40, kUbBytes, 1.5, 168 * kMib},
  };
  return kChips;
}

const Chip& FindChip(std::string_view name) {
  std::string known;
  for (const Chip& chip : Chips()) {
    if (name == chip.name) return chip;
    known += Text(known.empty() ? "" : ", ", chip.name);
  }
  throw std::invalid_argument(
      Text("soc '", name, "' is not supported; the supported chips are those of the Atlas A2 and A3: ", known));
}

}  // namespace ascend_sim
