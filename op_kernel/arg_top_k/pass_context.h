// What every pass of ArgTopK is given.
#pragma once

#include "../common/cores.h"
#include "../common/double_buffer.h"
#include "segments.h"
#include "select/results.h"
#include "select/tile_top_k.h"

namespace ascend_reduce::kernel::top_k {

// An array [outer, length, inner] in global memory. It may be a part of a larger one.
struct Source {
  GM_ADDR data;
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint64_t innerPitch;        // the elements from one position of the axis to the next
  uint64_t outerPitch;        // the same for the outer positions
  uint64_t firstSegment = 0;  // the segments of the whole axis that come before this part
};

// The element type is a value here, so all passes are compiled only once.
struct PassContext {
  TPipe& pipe;
  ElementInfo info;
  Order order;
  Segments segments;
};

}  // namespace ascend_reduce::kernel::top_k
