// Finds the line of the kernel's source that belongs to an address in machine code.
#pragma once

#include <optional>

#include "ascend_sim/basics.h"

namespace ascend_sim {

// Returns the innermost line of the user's own source at `address`. It needs line tables in the binary, and the program
// addr2line. The file's name stays valid until this thread calls the function again.
std::optional<Site> UsersLineAt(const void* address);

}  // namespace ascend_sim
