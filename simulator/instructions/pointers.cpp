// Plain pointers of a user's kernel.
#include "ascend_sim/pointers.h"

#include "instructions/call.h"

namespace ascend_sim {

void* UbPointer(uint32_t address) {
  return OnCore([&](Core& core) -> void* { return core.Memory().Bytes() + address; });
}

}  // namespace ascend_sim
