#pragma once

#include <cstdint>

constexpr uint32_t kMostTotals = 4;

struct TotalsTiling {
  int64_t sizes[kMostTotals];
  bool hasStart;
};
