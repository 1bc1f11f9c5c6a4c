// Finds the lines that led to an instruction. Kernels often make their calls in small wrappers, whose own lines say
// little.
//
// A call chain is the list of return addresses in the nearest frames of the kernel's stack. While a kernel runs, each
// chain is only given a number, which is kept in Site::callers. The addresses become lines when a report needs them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ascend_sim/source_lines.h"

namespace ascend_sim {

// The start of a stack frame in code that keeps a frame pointer. It is the same on x86-64 and on 64-bit Arm.
struct Frame {
  const Frame* caller;
  const char* returnAddress;
};

using CallChain = std::array<const char*, 4>;  // The innermost address comes first. Unused entries are null.

// Returns the chain's number, which is never 0 and is valid for the whole process.
uint32_t NumberOf(const CallChain& chain);

// Remembers the numbers of one core's recent chains.
class CallChainCache {
 public:
  // Returns the number of the chain that starts at `frame`, and ends below `top`. Chains are told apart by a
  // hash of 64 bits, so a collision is too unlikely to matter.
  [[gnu::always_inline]] uint32_t Find(const Frame* frame, const char* top) {
    uint64_t hash = 0;
    Walk(frame, top, [&](size_t /*depth*/, const char* address) {
      hash = ((hash << 17) | (hash >> 47)) + reinterpret_cast<uintptr_t>(address);
    });
    hash *= 0x9E3779B97F4A7C15;
    Slot& slot = slots_[hash >> (64 - kSlotBits)];
    if (slot.hash != hash) slot = {hash, NumberAt(frame, top)};
    return slot.number;
  }

 private:
  template <class Visit>
  [[gnu::always_inline]] static void Walk(const Frame* frame, const char* top, const Visit& visit) {
    constexpr size_t kDepth = std::tuple_size_v<CallChain>;
#pragma GCC unroll 4
    for (size_t depth = 0; depth < kDepth; ++depth) {
      visit(depth, frame->returnAddress);
      // Code without a frame pointer may have left any value here.
      if (frame->caller <= frame || frame->caller > reinterpret_cast<const Frame*>(top) - 1) return;
      frame = frame->caller;
    }
  }
  static uint32_t NumberAt(const Frame* frame, const char* top);

  static constexpr int kSlotBits = 10;
  struct Slot {
    uint64_t hash;
    uint32_t number;
  };
  std::array<Slot, 1 << kSlotBits> slots_{};
};

}  // namespace ascend_sim
