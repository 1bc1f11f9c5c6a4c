// Converts elements on the host, for the copies and the scalars of aclnn calls. No kernel's result comes from here.
#pragma once

#include <cstddef>

#include "ascend_sim/api.h"
#include "graph/types.h"

namespace ascend_sim {

// Whether ConvertElements takes this type.
ASCEND_SIM_API bool IsConvertible(ge::DataType type);

// It rounds and wraps as PyTorch does on the CPU. Throws std::invalid_argument for a type that it does not take.
ASCEND_SIM_API void ConvertElements(ge::DataType from, const void* source, ge::DataType to, void* target, size_t count);

}  // namespace ascend_sim
