// The tiling callbacks: validate, plan, and hand the plan to CANN. An aclnn call reaches them without inference.
#pragma once

#include <cstdint>

#include "planner/plan.h"
#include "register/op_def_registry.h"
#include "validate.h"

namespace ascend_reduce {

// The smallest unified buffer that a planner can work in. Top-k's needs more.
constexpr uint32_t kMinUbBytes = 16 * 1024;

// Gives false, with the cause in `verdict`, if the chip is too small to plan for.
bool ValidateChip(const Chip& chip, bool forTopK, Verdict* verdict);

ge::graphStatus TileReduce(gert::TilingContext* context);
ge::graphStatus TileArg(gert::TilingContext* context);
ge::graphStatus TileTopK(gert::TilingContext* context);

struct Explanation {
  LaunchPlan launch;
  Description description;
};

// The plan behind the callback's answer, in words. The callback must have accepted the same context.
Explanation ExplainReduce(const gert::TilingContext& context);
Explanation ExplainArg(const gert::TilingContext& context);
Explanation ExplainTopK(const gert::TilingContext& context);

}  // namespace ascend_reduce
