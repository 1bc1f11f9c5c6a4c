// What a user's kernel needs so that its plain `__gm__` and `__ubuf__` pointers work, and are checked. The build of
// such a kernel defines ASCEND_SIM_CHECKED_POINTERS, and links it with hooks/hooks.cpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascend_sim/api.h"

namespace ascend_sim {

// Returns a pointer into the unified buffer of the calling core. Its low 32 bits are `address`. Pointers may then
// access the bytes [begin, end).
ASCEND_SIM_API void* UbPointer(uint32_t address, uint32_t begin = 0, uint32_t end = UINT32_MAX);

// Returns the pointer that a kernel gets for an argument at `host`. See machine/device_memory.h.
ASCEND_SIM_API void* DevicePointer(const volatile void* host);

// Names the kernel's entry function. A report gives its line if the kernel returns before it has made any call.
ASCEND_SIM_API void NoteEntry(const void* function);

// ---- For the hooks

// The top of each core's stack is a multiple of this.
constexpr uintptr_t kStackAlignment = uintptr_t{1} << 20;
// An address less than this far above a core's stack pointer is in its stack, or in no memory.
constexpr uintptr_t kStackReach = uintptr_t{64} << 10;

// The number of launches of users' kernels that are running. Access it with atomic built-ins.
ASCEND_SIM_API extern int runningLaunches;

// The three functions below check nothing unless a core calls them.

// Call this before any read or write of memory.
ASCEND_SIM_API void OnAccess(const volatile void* address, size_t bytes, bool write);
// Call this when the stack is deeper than kStackBytes.
ASCEND_SIM_API void OnDeepStack();
// Does what memset does if `from` is null, and otherwise what memmove does. It checks the accesses like OnAccess.
ASCEND_SIM_API void* WriteBytes(void* to, const void* from, int value, size_t bytes);

}  // namespace ascend_sim
