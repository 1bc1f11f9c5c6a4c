// Converts elements on the host, for the copies and the scalars of aclnn calls. No kernel's result comes from here.
#pragma once

#include <cstddef>

#include "graph/types.h"

namespace ascend_sim::aclnn {

// Whether ConvertElements takes this type.
bool IsConvertible(ge::DataType type);

// It rounds and wraps as PyTorch does on the CPU. Throws Refusal for a type that it does not take.
void ConvertElements(ge::DataType from, const void* source, ge::DataType to, void* target, size_t count);

}  // namespace ascend_sim::aclnn
