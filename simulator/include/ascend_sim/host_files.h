// Lets the simulated ACL runtime see the memory that a program reads from a file, or writes to one. Link with
// ascend_sim_acl.
#pragma once

#include <cstddef>

#include "ascend_sim/api.h"

namespace ascend_sim {

// Checks this access by host code, and makes the memory accessible. Returns the library's function of that name.
ASCEND_SIM_API void* BeforeFileAccess(const char* function, const void* data, size_t bytes, bool writesMemory);

}  // namespace ascend_sim
