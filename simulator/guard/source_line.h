// From machine code back to a line of the kernel.
#pragma once

#include <optional>

#include "ascend_sim/basics.h"

namespace ascend_sim {

// The innermost line of the user's own source at `address`, if its binary has line tables and addr2line is installed.
// The file's name is valid until this thread calls again.
std::optional<Site> UsersLineAt(const void* address);

}  // namespace ascend_sim
