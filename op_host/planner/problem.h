// The validated requests that the planners take. Sizes are known, and their product fits an int64.
#pragma once

#include <cstddef>
#include <cstdint>

#include "graph/types.h"

namespace ascend_reduce {

constexpr size_t kMaxRank = 25;  // what CANN's shapes hold

struct ReduceProblem {
  ge::DataType type;
  size_t rank;
  int64_t sizes[kMaxRank];
  uint32_t reduced;  // bit i is set if axis i is reduced; with none set, the output is a copy
};

// A tensor seen as [outer, length, inner], searched along its middle axis.
struct AxisProblem {
  ge::DataType type;
  ge::DataType indexType;
  int64_t outer;
  int64_t length;
  int64_t inner;
  bool getMax;
};

struct ArgProblem {
  AxisProblem axis;
  bool selectLastIndex;
};

struct TopKProblem {
  AxisProblem axis;
  int64_t k;
};

}  // namespace ascend_reduce
