// What one core has for one pass.
#pragma once

#include "../common/cores.h"
#include "../common/double_buffer.h"
#include "output.h"

namespace ascend_reduce::kernel::arg {

struct PassContext {
  const ArgPass& pass;
  SearchMode goal;
  GM_ADDR source;
  GM_ADDR workspace;
  const Buffers& buffers;
  InputBuffer& input;
  Results& results;

  // Fills the stream's next slot, from `offset` bytes into the source.
  __aicore__ void Load(uint64_t offset, const Runs& runs) const {
    CopyIn(input.BeginProduce(), source + offset, runs);
    input.EndProduce();
  }

  // Passes over a slot that was filled in vain.
  __aicore__ void Drop() const {
    input.BeginConsume();
    input.EndConsume();
  }
};

// This core's share of `count` tasks. A pass for one core is run by whichever core needs it.
__aicore__ inline Range OwnTasks(const ArgPass& pass, uint64_t count) {
  return pass.cores == 1 ? Range{0, count} : CoreShare(count, pass.cores);
}

}  // namespace ascend_reduce::kernel::arg
