// The sizes that kernels take from CANN's helpers for operators.
#pragma once

#include "kernel_operator.h"

namespace Ops::Base {

constexpr uint32_t GetUbBlockSize() { return ascend_sim::kBlockBytes; }
constexpr uint32_t GetVRegSize() { return ascend_sim::kRepeatBytes; }

}  // namespace Ops::Base
