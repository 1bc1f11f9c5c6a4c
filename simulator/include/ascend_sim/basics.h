// The few names that kernels, hosts and the simulator's own parts all share.
#pragma once

#include <cstdint>

#include "ascend_sim/api.h"

namespace ascend_sim {

constexpr uint32_t kBlockBytes = 32;
constexpr uint32_t kRepeatBytes = 256;
constexpr uint32_t kUbBytes = 192 * 1024;
constexpr uint32_t kLibraryUbBytes = 8 * 1024;  // at the top of the unified buffer; Select uses them

// A line of kernel source. As a trailing argument that defaults to Site::Here(), it is the caller's line.
struct Site {
  const char* file = "";
  uint32_t line = 0;

  static constexpr Site Here(const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
    return {file, line};
  }
};

enum class Pipe : uint8_t { kS, kV, kMte2, kMte3 };
constexpr int kPipes = 4;

enum class FaultKind : uint8_t {
  kOutOfBounds,
  kMisaligned,
  kBadParameter,
  kUninitialized,
  kPipeRace,
  kCoreRace,
  kDeadlock,
  kLeak,
};

ASCEND_SIM_API const char* Name(Pipe pipe);
ASCEND_SIM_API const char* Name(FaultKind kind);  // as reports spell it: "out-of-bounds"

}  // namespace ascend_sim
