// The state that a core keeps between instructions, apart from its memory.
#pragma once

#include <array>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <utility>

#include "arch/instruction.h"
#include "ascend_sim/register_calls.h"

namespace ascend_sim {

// Identifies an instruction that a later report may have to name.
struct IssuePoint {
  Site site;
  uint64_t instruction;
};

// The mask register holds this until the kernel sets it. On a device it holds what the previous kernel left. The value
// is an arbitrary pattern, so that setting the mask needs no second store.
constexpr Mask kInheritedMask = Mask{0xD1B54A32D192ED03} << 64 | 0x9E3779B97F4A7C15;

// What has written the compare register last.
enum class CompareWriter : uint8_t {
  kNothing,
  kInstruction,
  kSelect,  // The library's Select with a scalar or two tensors. Its value is in Registers::selectOperand.
};

// The bit of the control register that lets half keep infinities and NaN. It is the only one that is set at first.
constexpr uint64_t kKeepsInfinities = uint64_t{1} << 48;

struct Registers {
  // Does what InitSocState does, which a TPipe calls when it is made and when it is reset.
  void InitModes() {
    mask = ~Mask{0};
    counterMode = false;
    atomic = Atomic::kNone;
    atomicType.reset();
  }

  Mask mask = kInheritedMask;
  bool counterMode = false;
  Atomic atomic = Atomic::kNone;
  std::optional<Type> atomicType;
  bool maySyncAll = true;
  // Every earlier block has stopped in this round, so this one may print or write atomically.
  bool earlierBlocksStopped = false;
  CompareWriter compareWriter = CompareWriter::kNothing;
  bool mergeStopped = false;  // The last merge was asked to stop when one list ended.
  uint8_t addressesSet = 0;   // a bit for each address register
  uint32_t selectOperand = 0;
  std::optional<uint32_t> keptCount;
  uint64_t control = kKeepsInfinities;  // without the bit for counter mode
  uint64_t mergeResult = 0;
  // The numbers of the instructions that last wrote each result register, or 0.
  uint64_t mergeInstruction = 0;
  uint64_t sumInstruction = 0;
  uint64_t extremeInstruction = 0;
  uint16_t blockNumbers[kAddressRegisters][kAddressesInRegister] = {};  // the contents of the address registers
  std::optional<uint64_t> padValue;
  std::optional<uint64_t> deqScale;
  std::forward_list<std::pair<uint64_t, std::array<uint8_t, kAnnotationBytes>>> annotations;
  IssuePoint counterModeSet{};
  IssuePoint atomicSet{};
};

// For each event, these have a bit for each flag id.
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
  int8_t flag;  // The id of the flag that the buffer's next user must wait for, or -1 if there is none.
  Event event;  // the event of that flag
  IssuePoint taken;
  // If the buffer has flags of its own, these are the ids for passing it on and for giving it back.
  int8_t filledFlag = -1;
  int8_t freedFlag = -1;
};

// How the TPipe has divided the unified buffer.
struct Buffers {
  void* pipe = nullptr;
  Site opened;
  uint32_t count = 0;
  uint32_t next = 0;         // the first byte that has not been allocated
  uint32_t highest = 0;      // the end of the highest buffer, including those at fixed addresses
  bool topIsPopped = false;  // PopStackBuffer has given the kernel a tensor that covers the top 8 KiB.
};

}  // namespace ascend_sim
