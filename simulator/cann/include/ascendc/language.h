// The names that are built into the device's compiler: qualifiers and the 16-bit floats.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascend_sim/calls.h"
#include "ascend_sim/small_floats.h"

#ifndef __aicore__
#define __aicore__
#endif
#ifndef __gm__
#define __gm__
#endif
#ifndef __ubuf__
#define __ubuf__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __vector__
#define __vector__
#define __mix__(cube, vector)
#endif
#define __schedmode__(mode)
#define __NPU_ARCH__ 2201
#define __CCE_AICORE__ 220
#define __DAV_C220_VEC__
#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)
#define GM_ADDR __gm__ uint8_t*
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __sync_alias__
#define ASCENDC_SHAPE(rank, ...) rank, ::ascend_sim::Sizes{{__VA_ARGS__}}.values
#define __forceinline__ inline
#define __bf16 bfloat16_t
#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#endif
#ifndef unlikely
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif

using half = ascend_sim::Half;
using bfloat16_t = ascend_sim::Bfloat16;
using float16_t = half;
using float32_t = float;

// These are not templates, so that they do not conflict with std::min and std::max.
#define ASCEND_SIM_MIN_MAX(T)                         \
  constexpr T min(T a, T b) { return b < a ? b : a; } \
  constexpr T max(T a, T b) { return a < b ? b : a; }
ASCEND_SIM_MIN_MAX(int32_t)
ASCEND_SIM_MIN_MAX(uint32_t)
ASCEND_SIM_MIN_MAX(int64_t)
ASCEND_SIM_MIN_MAX(uint64_t)
ASCEND_SIM_MIN_MAX(float)
#undef ASCEND_SIM_MIN_MAX

// The scalar unit's own mathematics. These are templates, so that <math.h> may be included too. They are in a
// namespace, so that ::sqrt names a kernel called sqrt.
namespace ascend_sim::built_in {
template <class = void>
float sqrt(float value) {
  return __builtin_sqrtf(value);
}
template <class = void>
int64_t sqrt(int64_t value) {
  return static_cast<int64_t>(__builtin_sqrtl(static_cast<long double>(value)));
}
template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
constexpr T abs(T value) {
  return value <= 0 ? T{} - value : value;
}
}  // namespace ascend_sim::built_in
using namespace ascend_sim::built_in;  // NOLINT(google-build-using-namespace)

namespace ascend_sim {
struct Sizes {
  uint32_t values[8];
};

// A variable that has a different value on each core. It is not a macro, so a kernel may still declare its own variable
// of the same name.
template <uint32_t (*kRead)()>
struct PerCore {
  operator int64_t() const { return kRead(); }
};
}  // namespace ascend_sim
inline constexpr ascend_sim::PerCore<ascend_sim::BlockIndex> block_idx;
inline constexpr ascend_sim::PerCore<ascend_sim::BlockCount> block_num;

#define ASCEND_SIM_CUBE __attribute__((unavailable("the cube unit is not simulated; only the vector API is")))

// In a user's build, each access to memory calls a hook; see ascend_sim/pointers.h. The most common calls are compiled
// without hooks, because they only fill in a description on the stack. They must not read a value that the kernel has
// passed by reference, unless it is a tensor or a struct of parameters. What they use must be always_inline.
#ifdef ASCEND_SIM_CHECKED_POINTERS
#define ASCEND_SIM_NO_HOOKS __attribute__((no_sanitize("thread", "bounds"), noinline))
#else
#define ASCEND_SIM_NO_HOOKS
#endif

// The last parameter of every call: the kernel's source line.
#define ASCEND_SIM_SITE ::ascend_sim::Site site = ::ascend_sim::Site::Here()

// Rejects an element type that the chip lacks for a call.
#define ASCEND_SIM_TYPES(call, T, ...)                                         \
  static_assert(::ascend_sim::kIsAny<T, __VA_ARGS__>, "on an Atlas A2, " #call \
                                                      " takes only these "     \
                                                      "types: " #__VA_ARGS__)
#define ASCEND_SIM_TYPE_SET(call, T, ...) ASCEND_SIM_TYPES(call, T, __VA_ARGS__)
#define ASCEND_SIM_FLOATS half, float
#define ASCEND_SIM_NUMBERS half, float, int16_t, int32_t
#define ASCEND_SIM_WORDS int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float
