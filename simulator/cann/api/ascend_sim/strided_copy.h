// Makes a tensor contiguous for a kernel, as CANN does before it launches one, or puts a result into another order.
#pragma once

#include <cstdint>

#include "ascend_sim/api.h"
#include "exe_graph/runtime/shape.h"

namespace ascend_sim {

// Where a tensor's elements lie. They need not be aligned.
struct Layout {
  char* data;           // the first element
  gert::Shape strides;  // in bytes; they may be negative or zero
};

// Copies elements of 1, 2, 4 or 8 bytes between layouts that do not overlap, on at most `threads` threads; 0 is all.
ASCEND_SIM_API void CopyStrided(const gert::Shape& sizes, int64_t elementBytes, const Layout& source,
                                const Layout& target, unsigned threads);

// Returns the strides of a row-major tensor without gaps.
ASCEND_SIM_API gert::Shape DenseStrides(const gert::Shape& sizes, int64_t elementBytes);
// Whether `strides` describe a row-major tensor without gaps. Strides that are never used do not count.
ASCEND_SIM_API bool IsDense(const gert::Shape& sizes, int64_t elementBytes, const gert::Shape& strides);

}  // namespace ascend_sim
