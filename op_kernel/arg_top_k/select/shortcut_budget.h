// Decides whether a core goes on trying a shortcut that depends on the data.
#pragma once

#include "../../common/basics.h"

namespace ascend_reduce::kernel::top_k {

// A try that fails has wasted its time. So data that defeats the shortcut soon uses up the budget and ends the tries.
class ShortcutBudget {
 public:
  __aicore__ bool IsWorthTrying() const { return budget_ > 0; }
  __aicore__ void Note(bool worked) { budget_ = ScalarMin(budget_ + (worked ? 1 : -kFailureCost), kMaxBudget); }

 private:
  static constexpr int32_t kFailureCost = 2;
  static constexpr int32_t kMaxBudget = 8;

  int32_t budget_ = kFailureCost + 1;
};

}  // namespace ascend_reduce::kernel::top_k
