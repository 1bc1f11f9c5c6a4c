// What the device's compiler builds in: qualifiers and the 16-bit floats.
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
#define GM_ADDR __gm__ uint8_t*

using half = ascend_sim::Half;
using bfloat16_t = ascend_sim::Bfloat16;

// The last parameter of every call: the kernel's source line.
#define ASCEND_SIM_SITE ::ascend_sim::Site site = ::ascend_sim::Site::Here()

// Rejects an element type that the chip lacks for a call.
#define ASCEND_SIM_TYPES(call, T, ...)                                                              \
  static_assert(::ascend_sim::kIsAny<T, __VA_ARGS__>, "on an Atlas A2, " #call " takes only these " \
                                                                               "types: " #__VA_ARGS__)
#define ASCEND_SIM_TYPE_SET(call, T, ...) ASCEND_SIM_TYPES(call, T, __VA_ARGS__)
#define ASCEND_SIM_FLOATS half, float
#define ASCEND_SIM_NUMBERS half, float, int16_t, int32_t
#define ASCEND_SIM_WORDS int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float
