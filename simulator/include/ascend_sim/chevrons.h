// The loader rewrites `kernel<<<blocks, 0, stream>>>(arguments)` into a call of Chevrons. Link with ascend_sim_acl.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "ascend_sim/basics.h"

namespace ascend_sim {

struct HostLaunch {
  const char* kernel;
  const char* arguments;  // the arguments' source text, separated by commas
  uint32_t blocks;
  void* stream;
  Site site;
  std::initializer_list<const volatile void*> pointers;  // one for each argument; null for a value
  void (*run)(const void* closure);
  const void* closure;
};

// Runs a kernel on the memory from aclrtMalloc or AllocateGlobal, with DeviceOptions(). Throws Fault.
ASCEND_SIM_API void RunFromHost(const HostLaunch& launch);
// Runs a kernel as RunFromHost does. After a fault it prints the report and ends the process with status 1.
ASCEND_SIM_API void LaunchFromHost(const HostLaunch& launch);

// Sets the tiling key for this thread's later launches.
ASCEND_SIM_API void UseTilingKey(uint64_t key);
ASCEND_SIM_API void* AllocateGlobal(size_t bytes);
ASCEND_SIM_API void FreeGlobal(void* memory);

template <class T>
const volatile void* PointerIn(const T& argument) {
  if constexpr (std::is_convertible_v<T, const volatile void*>) return argument;
  return nullptr;
}

// The second value between <<< and >>>. CANN reserves it, and it is ignored here.
struct Reserved {
  Reserved() = default;
  template <class T>
  Reserved(T /*value*/) {}
};

// Returns a function that launches the kernel. Call it at once, with the kernel's arguments.
template <void (*kLaunch)(const HostLaunch&) = LaunchFromHost, class Kernel>
auto Chevrons(const char* name, const char* spelled, const Kernel& kernel, uint32_t blocks, Reserved /*unused*/ = {},
              void* stream = nullptr, Site site = Site::Here()) {
  return [=, &kernel](auto... arguments) {
    const auto block = [&] { kernel(arguments...); };
    const auto run = [](const void* closure) { (*static_cast<decltype(&block)>(closure))(); };
    kLaunch({name, spelled, blocks, stream, site, {PointerIn(arguments)...}, run, &block});
  };
}

}  // namespace ascend_sim
