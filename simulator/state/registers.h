// What a core remembers between instructions, apart from its memory.
#pragma once

#include <array>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <utility>

#include "arch/instruction.h"
#include "ascend_sim/calls.h"

namespace ascend_sim {

// An instruction that may have to be named later.
struct IssuePoint {
  Site site;
  uint64_t instruction;
};

// Instructions in a row that only looked at one address.
struct RepeatedAccess {
  uint64_t lastInstruction = 0;
  uint64_t address = 0;
  uint32_t length = 0;
};

struct Registers {
  Mask mask = ~Mask{0};
  bool counterMode = false;
  Atomic atomic = Atomic::kNone;
  Type atomicType = Type::kFloat;
  bool maySyncAll = true;
  bool earlierBlocksStopped = false;  // no earlier block is still running in this round
  uint64_t mergeResult = 0;
  uint64_t mergeInstruction = 0;
  uint64_t accumulated = 0;
  uint64_t accumulateInstruction = 0;
  Local compareMask;  // where the bits of that register are
  std::optional<uint64_t> padValue;
  std::optional<uint64_t> deqScale;
  RepeatedAccess repeatedAccess;
  std::forward_list<std::pair<uint64_t, std::array<uint8_t, kAnnotationBytes>>> annotations;
  IssuePoint counterModeSet{};
  IssuePoint atomicSet{};
};

// A bit for each flag id.
struct Flags {
  uint8_t raised[kEvents] = {};
  uint8_t reserved[kEvents] = {};
};

constexpr uint32_t kMaxBuffers = 64;

struct Buffer {
  enum class State : uint8_t { kFree, kHeld, kQueued };

  uint32_t begin;
  uint32_t end;
  Site made;
  int8_t slot;  // within its queue; -1 for a TBuf
  State state;
  int8_t flag;  // raised for whoever takes the buffer next; -1 if there is none
  Event event;  // that flag's
  IssuePoint taken;
};

// The TPipe's share-out of the unified buffer.
struct Buffers {
  void* pipe = nullptr;
  Site opened;
  uint32_t count = 0;
  uint32_t next = 0;     // the first byte not shared out
  uint32_t highest = 0;  // the end of the highest buffer, placed ones included
};

}  // namespace ascend_sim
