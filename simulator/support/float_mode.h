// Another library in the process may make the host flush subnormal numbers to zero, or round differently. The chip does
// neither.
#pragma once

#include <cstdint>

namespace ascend_sim {

// Keeps the thread's floating-point unit at the IEEE defaults while it exists. It does not use fesetenv, which takes as
// long as a small launch.
class DefaultFloatMode {
 public:
  DefaultFloatMode() : saved_(Get()) {
    if ((saved_ & kModeBits) != kDefault) Set(kDefault);
  }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode() {
    if ((saved_ & kModeBits) != kDefault) Set(saved_);
  }

 private:
#ifdef __x86_64__
  static constexpr uint64_t kModeBits = 0xFFC0;
  static constexpr uint64_t kDefault = 0x1F80;
  static uint64_t Get() { return __builtin_ia32_stmxcsr(); }
  static void Set(uint64_t mode) { __builtin_ia32_ldmxcsr(static_cast<uint32_t>(mode)); }
#else
  static constexpr uint64_t kModeBits = ~uint64_t{0};
  static constexpr uint64_t kDefault = 0;
  static uint64_t Get() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void Set(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#endif

  uint64_t saved_;
};

}  // namespace ascend_sim
