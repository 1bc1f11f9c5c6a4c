// The functions of the selections. Their parameters differ from those of their operators.
#pragma once

#include <vector>

#include "../function.h"

namespace ascend_reduce::binding {

void AddReduceFunctions(std::vector<Function>& functions);
void AddArgMinMaxFunctions(std::vector<Function>& functions);
void AddArgTopKFunctions(std::vector<Function>& functions);

// A call of ReduceMax or ReduceMin, which has no axes yet.
CallArguments ReduceCall(bool getMax);

// A call of ArgTopK.
CallArguments TopKCall(int64_t k, int64_t axis, int64_t getMax, int64_t indexType);

}  // namespace ascend_reduce::binding
