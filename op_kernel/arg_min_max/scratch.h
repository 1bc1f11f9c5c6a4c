// The buffers and the scratch of a pass of ArgMinMax.
#pragma once

#include "columns/scratch.h"
#include "rows/scratch.h"

namespace ascend_reduce {

// Sets `tileLanes` and all buffers of a pass whose tiles are chosen. If it `mergesWinners`, its Output fetches one
// block for each result.
HOST_DEVICE void SizeArgBuffers(ElementInfo info, uint32_t indexBytes, bool mergesWinners, ArgPass& pass) {
  ScratchCount scratch;
  const uint32_t results =
      pass.IsByColumns() ? SizeColumnSearch(scratch, info, pass) : SizeRowSearch(scratch, info, pass);
  if (mergesWinners) scratch.Borrow(uint64_t{pass.taskOuter} * pass.taskInner * kBlockBytes);
  pass.output = SizeOutput(results, info.bytes, indexBytes);
  pass.scratch = {scratch.peak};
}

}  // namespace ascend_reduce
