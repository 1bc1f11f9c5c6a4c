// Looks up machine addresses in the line tables of the binaries that they belong to.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ascend_sim/source_lines.h"

namespace ascend_sim {

// Whether this is the path of a user's source file or binary, not of the simulator's or the system's.
bool IsUsers(std::string_view path);

// Returns the user's lines at each address. Inlined code has several, and the innermost comes first. An address has
// none if addr2line is not installed. The answers are cached.
ASCEND_SIM_API std::vector<std::vector<SourceLine>> UsersLinesAt(const std::vector<const char*>& addresses);

// Returns the innermost of the user's lines in a call stack. `frames[0]` is the interrupted machine instruction, and
// the other entries are return addresses.
std::optional<SourceLine> UsersLineIn(void* const* frames, int count);

}  // namespace ascend_sim
