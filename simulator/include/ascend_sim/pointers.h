// What a user's kernel needs so that its plain `__gm__` and `__ubuf__` pointers work, and are checked.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascend_sim/api.h"

namespace ascend_sim {

// Returns a pointer into the unified buffer of the calling core. Its low 32 bits are `address`.
ASCEND_SIM_API void* UbPointer(uint32_t address);

// Returns the pointer that a kernel gets for an argument at `host`. See machine/device_memory.h.
ASCEND_SIM_API void* DevicePointer(const volatile void* host);

}  // namespace ascend_sim
