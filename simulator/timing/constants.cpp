#include "timing/constants.h"

#include <algorithm>
#include <cmath>

namespace ascend_sim {
namespace timing {
namespace {

const char* UnitName(Unit unit) {
  switch (unit) {
    case Unit::kCycles:
      return "cycles";
    case Unit::kNanoseconds:
      return "ns";
    case Unit::kCoreRate:
      return "GB/s a core";
    case Unit::kSharedRate:
      return "B a cycle and core";
    case Unit::kFactor:
      return "times";
    case Unit::kEntries:
      return "instructions";
  }
  __builtin_unreachable();
}

double InCycles(double value, Unit unit, double scale, const Chip& chip) {
  switch (unit) {
    case Unit::kNanoseconds:
      return scale * value * chip.gigahertz;
    case Unit::kCoreRate:
      return scale * chip.gigahertz / value;
    case Unit::kSharedRate:  // The memory's rate stays the same when `cores` is configured lower.
      return scale / (value * FindChip(chip.name).cores);
    case Unit::kEntries:
      return std::max(1.0, std::round(value / scale));
    case Unit::kCycles:
    case Unit::kFactor:
      break;
  }
  return scale * value;
}

double ScaleOf(const char* name, const ProfileSettings& settings) {
  const auto found = settings.scale.find(name);
  return found == settings.scale.end() ? 1 : found->second;
}

}  // namespace

Model::Model(const Chip& chip, const ProfileSettings& settings)
    :
#define ASCEND_SIM_CONVERT(name, value, unit, confidence, source) \
  name(InCycles(value, Unit::unit, ScaleOf(#name, settings), chip)),
      ASCEND_SIM_CONSTANTS(ASCEND_SIM_CONVERT)
#undef ASCEND_SIM_CONVERT
          cyclesPerUs(chip.gigahertz * 1000),
      cores(chip.cores),
      l2Bytes(chip.l2Bytes),
      warm(settings.warm) {
}

}  // namespace timing

std::vector<TimingConstant> TimingConstants() {
#define ASCEND_SIM_ROW(name, value, unit, confidence, source) \
  {#name, value, timing::UnitName(timing::Unit::unit), Confidence::confidence, source},
  return {ASCEND_SIM_CONSTANTS(ASCEND_SIM_ROW)};
#undef ASCEND_SIM_ROW
}

std::vector<std::pair<const char*, VectorTiming>> VectorTimings() {
  std::vector<std::pair<const char*, VectorTiming>> rows;
  for (int op = 0; op < kOps; ++op) {
    if (kOpInfo[op].pipe == Pipe::kV) rows.emplace_back(kOpInfo[op].name, timing::kVectorTimings[op]);
  }
  return rows;
}

double FloorMicroseconds(uint64_t bytes) {
  constexpr double kLaunchUs = 10;
  constexpr double kBytesPerUs = 1.4e6;
  return kLaunchUs + (static_cast<double>(bytes) / kBytesPerUs);
}

}  // namespace ascend_sim
