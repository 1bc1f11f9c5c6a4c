// A broadcast axis has a stride of 0, so every position on it holds the same elements. A selection needs to read only
// the first few positions of such an axis. This file says how many, and how to correct the indices that are found
// there.
#pragma once

#include <cstdint>
#include <vector>

#include "call_arguments.h"
#include "exe_graph/runtime/shape.h"

namespace ascend_reduce::binding {

// The part of x that decides a call's result. It starts at x's first element and has x's strides.
//
// A broadcast axis keeps one position. If top-k searches it, it keeps k: every later element ties with k earlier ones,
// so it is never chosen. On a kept axis, the caller repeats the result.
//
// Example: x has shape (2, 5, 3), and its middle axis is broadcast. The part has shape (2, 1, 3), so 12 elements of x
// are left out after every 3 of the part. The flat index 4 in the part is 4 + 4 / 3 * 12 = 16 in x.
struct Narrowing {
  // After every `period` searched elements of the part, `length` elements of x are left out.
  struct Gap {
    int64_t period;
    int64_t length;
  };

  int64_t IndexInX(int64_t indexInPart) const;

  gert::Shape sizes;
  std::vector<Gap> gaps;
  int64_t offset = 0;  // With select_last_index, the part stands for the last position of each broadcast axis.
};

// `axes` is the mask of the axes that are reduced or searched; it is ignored if the call flattens x.
// The call must be a valid call of a selection.
Narrowing NarrowBroadcastAxes(const CallArguments& call, uint32_t axes, const gert::Shape& sizes,
                              const gert::Shape& strides);

}  // namespace ascend_reduce::binding
