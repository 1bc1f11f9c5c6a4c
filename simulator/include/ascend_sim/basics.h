// The constants and small types that kernels, host code and the simulator all use.
#pragma once

#include <cstdint>

#include "ascend_sim/api.h"

namespace ascend_sim {

// A block is the unit of addressing in the unified buffer. A vector instruction handles 8 blocks in each repeat.
constexpr uint32_t kBlockBytes = 32;
constexpr uint32_t kRepeatBytes = 256;
constexpr uint32_t kMaxBlockDim = 65535;
constexpr uint32_t kStackBytes = 32 * 1024;  // of one core
constexpr uint32_t kUbBytes = 192 * 1024;
// CANN's library uses this many bytes at the top of the unified buffer, for example in Select.
constexpr uint32_t kLibraryUbBytes = 8 * 1024;

// A line of the kernel's source. A last parameter with the default value Site::Here() receives the caller's line.
struct Site {
  const char* file = "";
  uint32_t line = 0;
  uint32_t callers = 0;  // The simulator sets this, to find the lines that led here. See state/call_chains.h.

  static constexpr Site Here(const char* file = __builtin_FILE(), uint32_t line = __builtin_LINE()) {
    return {file, line};
  }
};

// The units of a core that work at the same time: scalar, vector, copy in and copy out.
enum class Pipe : uint8_t { kS, kV, kMte2, kMte3 };

struct PipeInfo {
  const char* name;
  const char* actor;  // the subject of a sentence in a report
};

// One row for each Pipe.
constexpr PipeInfo kPipeInfo[] = {
    {"S", "the scalar pipe"},
    {"V", "the vector pipe"},
    {"MTE2", "an inbound copy"},
    {"MTE3", "an outbound copy"},
};
constexpr int kPipes = sizeof(kPipeInfo) / sizeof(kPipeInfo[0]);
constexpr Pipe kAllPipes[kPipes] = {Pipe::kS, Pipe::kV, Pipe::kMte2, Pipe::kMte3};

constexpr PipeInfo Info(Pipe pipe) { return kPipeInfo[static_cast<int>(pipe)]; }
constexpr const char* Name(Pipe pipe) { return Info(pipe).name; }

// The two ends of a flag: the pipe that sets it and the pipe that waits for it. Ascend C calls this a HardEvent.
struct Event {
  Pipe from;
  Pipe to;
};

constexpr int kEvents = kPipes * kPipes;
constexpr int kFlagsPerEvent = 8;

// These two convert between an event and a number below kEvents.
constexpr int EventIndex(Event event) { return (static_cast<int>(event.from) * kPipes) + static_cast<int>(event.to); }
constexpr Event EventAt(int index) { return {static_cast<Pipe>(index / kPipes), static_cast<Pipe>(index % kPipes)}; }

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

constexpr int kFaultKinds = static_cast<int>(FaultKind::kLeak) + 1;

ASCEND_SIM_API const char* Name(FaultKind kind);  // the name in reports, such as "out-of-bounds"

// Whether a fault of this kind ends the launch. After any other, the kernel goes on.
constexpr bool IsFatal(FaultKind kind) {
  return kind == FaultKind::kOutOfBounds || kind == FaultKind::kMisaligned || kind == FaultKind::kBadParameter ||
         kind == FaultKind::kDeadlock;
}

}  // namespace ascend_sim
