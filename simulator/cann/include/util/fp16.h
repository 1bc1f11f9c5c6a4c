// The 16-bit floating-point types of host code.
#pragma once

#include "ascend_sim/small_floats.h"

namespace Ops::Base {

using fp16_t = ascend_sim::Half;
using bfloat16 = ascend_sim::Bfloat16;

}  // namespace Ops::Base
