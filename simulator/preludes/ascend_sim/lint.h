// `ascend-reduce lint` includes this before a kernel. It defines the device's qualifiers as attributes that libclang
// can see.
#pragma once

#define __gm__ __attribute__((address_space(1)))
#define __aicore__ __attribute__((annotate("aicore")))
#define __global__ __attribute__((annotate("global")))
#define __vector__ __attribute__((annotate("typed")))
#define __mix__(cube, vector) __vector__
// The lint must see the types that a device has.
#define ASCEND_SIM_PLAIN_FIELDS

#include "kernel_operator.h"

namespace ascend_sim {

void ReadTiling(void* into, const __gm__ void* tiling, uint64_t bytes, Site site);

// These replace the real launch. They turn the host's pointers into pointers to global memory.
template <class T>
T& OnDevice(T& value);
template <class T>
__gm__ T*& OnDevice(T* pointer);

template <class Kernel, class... Configuration>
auto Chevrons(const char* /*name*/, const char* /*spelled*/, Kernel kernel, Configuration... /*configuration*/) {
  return [kernel](auto... arguments) { kernel(OnDevice(arguments)...); };
}

}  // namespace ascend_sim

#define ICPU_RUN_KF(kernel, blocks, ...) \
  [&](auto... ascendSimArguments) { kernel(::ascend_sim::OnDevice(ascendSimArguments)...); }(__VA_ARGS__)
