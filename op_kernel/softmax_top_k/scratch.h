// The buffers and the scratch of SoftmaxPass.
#pragma once

#include "../common/tile/sum_scratch.h"
#include "tiling.h"

namespace ascend_reduce {

// Sets all buffers of a pass whose tile is chosen.
HOST_DEVICE void SizeSoftmaxPass(ElementInfo info, SoftmaxTiling& pass) {
  const uint64_t values = uint64_t{pass.rows} * pass.valueChunk;
  const uint32_t rowBytes = Padded(uint64_t{pass.rows} * kWordBytes);
  const uint32_t valueBytes = Padded(values * kWordBytes);
  const uint32_t termBytes = Padded(uint64_t{pass.rows} * pass.Pitch() * kWordBytes);
  // A slot also takes the sums of all parts of a row.
  pass.terms = {Padded(ScalarMax(uint64_t{pass.rows} * pass.Pitch() * info.bytes, pass.parts * kWordBytes))};
  pass.values = {Padded(values * info.bytes)};
  pass.output = pass.values;
  pass.termOffsets = {pass.SpreadsRows() ? termBytes : 0};
  pass.firstValues = {rowBytes};
  pass.rowOffsets = {valueBytes};
  ScratchCount scratch;
  scratch.Take(2 * rowBytes);
  scratch.Borrow((info.IsFloat32() ? 2 : 3) * valueBytes);
  scratch.Borrow(SumRowsScratch(1, pass.parts));
  scratch.Take(Padded(uint64_t{pass.rows} * kBlockBytes) + 3 * kRepeatBytes + termBytes);
  if (pass.SpreadsRows() && !info.IsFloat32()) scratch.Borrow(termBytes);
  scratch.Borrow(SumRowsScratch(pass.rows, pass.termChunk));
  pass.scratch = {scratch.peak};
}

}  // namespace ascend_reduce
