#pragma once

#include "ascend_sim/api.h"
#include "register/op_def.h"

namespace ascend_sim {

// Returns true, so that it can initialise a static variable.
ASCEND_SIM_API bool RegisterOperator(const ops::OpDef& definition);

}  // namespace ascend_sim

// As in CANN, the argument becomes the operator's name without being expanded.
#define OP_ADD(Type) static const bool kAdded##Type = ::ascend_sim::RegisterOperator(Type(#Type))
