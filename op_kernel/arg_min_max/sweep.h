// What one core has for one pass.
#pragma once

#include "../common/stream.h"
#include "results.h"

namespace ascend_reduce::kernel::arg {

struct Sweep {
  const ArgPass& pass;
  Goal goal;
  GM_ADDR source;
  GM_ADDR workspace;
  const Buffers& buffers;
  InputStream& input;
  Results& results;

  // Fills the stream's next slot, from `offset` bytes into the source.
  __aicore__ void Load(uint64_t offset, const Runs& runs) const {
    CopyIn(input.BeginFill(), source + offset, runs);
    input.EndFill();
  }
};

}  // namespace ascend_reduce::kernel::arg
