// A user's kernel is compiled as if for the thread sanitizer, so the compiler puts a call before each access to memory
// and at the start of each function. This file takes the place of the sanitizer's runtime, and passes those calls to
// the simulator. It is linked into the user's own library, because the calls are many and must be cheap.
//
// The compiler chooses the names and the signatures below.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, readability-non-const-parameter,
// bugprone-macro-parentheses)
#include "ascend_sim/basics.h"
#include "ascend_sim/pointers.h"

namespace {

[[gnu::always_inline]] inline bool AnyLaunchRuns() {
  return __atomic_load_n(&ascend_sim::runningLaunches, __ATOMIC_RELAXED) != 0;
}

[[gnu::always_inline]] inline uintptr_t StackPointer() { return reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa()); }

// Most accesses are to the kernel's own variables, so the stack is tested first.
[[gnu::always_inline]] inline void Access(const volatile void* address, size_t bytes, bool write) {
  if (__builtin_expect(reinterpret_cast<uintptr_t>(address) - StackPointer() < ascend_sim::kStackReach, 1)) return;
  if (AnyLaunchRuns()) ascend_sim::OnAccess(address, bytes, write);
}

}  // namespace

extern "C" {

#define ASCEND_SIM_ACCESSES(bytes)                                                \
  void __tsan_read##bytes(const void* at) { Access(at, bytes, false); }           \
  void __tsan_write##bytes(void* at) { Access(at, bytes, true); }                 \
  void __tsan_unaligned_read##bytes(const void* at) { Access(at, bytes, false); } \
  void __tsan_unaligned_write##bytes(void* at) { Access(at, bytes, true); }
ASCEND_SIM_ACCESSES(1)
ASCEND_SIM_ACCESSES(2)
ASCEND_SIM_ACCESSES(4)
ASCEND_SIM_ACCESSES(8)
ASCEND_SIM_ACCESSES(16)
void __tsan_read_range(const void* at, size_t bytes) { Access(at, bytes, false); }
void __tsan_write_range(void* at, size_t bytes) { Access(at, bytes, true); }

void __tsan_func_entry(void* /*caller*/) {
  if (-StackPointer() % ascend_sim::kStackAlignment > ascend_sim::kStackBytes && AnyLaunchRuns())
    ascend_sim::OnDeepStack();
}

// These replace the C library's functions, for the user's library only.
void* __tsan_memmove(void* to, const void* from, size_t bytes) { return ascend_sim::WriteBytes(to, from, 0, bytes); }
void* __tsan_memcpy(void* to, const void* from, size_t bytes) { return __tsan_memmove(to, from, bytes); }
void* __tsan_memset(void* to, int value, size_t bytes) { return ascend_sim::WriteBytes(to, nullptr, value, bytes); }
void* memmove(void* to, const void* from, size_t bytes) { return __tsan_memmove(to, from, bytes); }
void* memcpy(void* to, const void* from, size_t bytes) { return __tsan_memmove(to, from, bytes); }
void* memset(void* to, int value, size_t bytes) { return __tsan_memset(to, value, bytes); }

// The simulator has no use for these.
void __tsan_init() {}
void __tsan_func_exit() {}
void __tsan_vptr_read(void** /*at*/) {}
void __tsan_vptr_update(void** /*at*/, void* /*value*/) {}
void __ubsan_handle_out_of_bounds(void* /*place*/, uintptr_t /*index*/) {}

// The compiler also turns the atomic operations of host code into calls. Here they all have the strongest ordering.
#define ASCEND_SIM_UPDATE(bits, name, builtin)                                                     \
  uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t* at, uint##bits##_t value) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                                   \
  }
#define ASCEND_SIM_EXCHANGE(bits, name)                                                                     \
  bool __tsan_atomic##bits##_compare_exchange_##name(volatile uint##bits##_t* at, uint##bits##_t* expected, \
                                                     uint##bits##_t value) {                                \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);     \
  }
#define ASCEND_SIM_ATOMICS(bits)                                                                                  \
  ASCEND_SIM_EXCHANGE(bits, strong)                                                                               \
  ASCEND_SIM_EXCHANGE(bits, weak)                                                                                 \
  ASCEND_SIM_UPDATE(bits, exchange, __atomic_exchange_n)                                                          \
  ASCEND_SIM_UPDATE(bits, fetch_add, __atomic_fetch_add)                                                          \
  ASCEND_SIM_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                                          \
  ASCEND_SIM_UPDATE(bits, fetch_and, __atomic_fetch_and)                                                          \
  ASCEND_SIM_UPDATE(bits, fetch_or, __atomic_fetch_or)                                                            \
  ASCEND_SIM_UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                                          \
  ASCEND_SIM_UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                                        \
  uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t* at) {                                  \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                                                 \
  }                                                                                                               \
  void __tsan_atomic##bits##_store(volatile uint##bits##_t* at, uint##bits##_t value) {                           \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                                                \
  }                                                                                                               \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(volatile uint##bits##_t* at, uint##bits##_t expected, \
                                                            uint##bits##_t value) {                               \
    return __sync_val_compare_and_swap(at, expected, value);                                                      \
  }
ASCEND_SIM_ATOMICS(8)
ASCEND_SIM_ATOMICS(16)
ASCEND_SIM_ATOMICS(32)
ASCEND_SIM_ATOMICS(64)
void __tsan_atomic_thread_fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence() {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, readability-non-const-parameter,
// bugprone-macro-parentheses)
