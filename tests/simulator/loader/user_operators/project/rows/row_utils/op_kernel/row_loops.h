// Kernel code that the operators in this folder share.
#pragma once

#include "../inc/project_views.h"

__aicore__ inline void AddTo(GM_ADDR to, GM_ADDR first, GM_ADDR second, int32_t factor, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    View(to).SetValue(i, View(first).GetValue(i) + factor * View(second).GetValue(i));
}
