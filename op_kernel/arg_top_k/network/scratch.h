// The buffers and the scratch of NetworkPass.
#pragma once

#include "../select/scratch.h"
#include "tiling.h"

namespace ascend_reduce {

// Sets all buffers of a pass whose tile is chosen.
HOST_DEVICE void SizeNetworkPass(ElementInfo info, uint32_t indexBytes, uint32_t k, NetworkPassTiling& pass) {
  NetworkPhase phase = NetworkPhase::First(pass.rows, pass.length, k);
  pass.pairNumbers = {Padded(phase.Width() * kWordBytes)};
  // This is for GradeFloats, and for a transposition of whole blocks into the second vector.
  uint32_t lanes =
      ScalarMax(pass.LoadedLanes() + 2 * kRepeatWords, phase.Pitch() + RoundUp(phase.lists, kStrips) * pass.rows);
  for (;; phase = phase.Next()) {
    lanes = ScalarMax(lanes, phase.ranks * phase.Pitch());
    if (phase.IsLast()) break;
  }
  const uint32_t resultBytes = Padded(pass.ResultCount(k) * kWordBytes);
  pass.keys = {Padded(lanes * kWordBytes)};
  pass.input = {Padded(pass.LoadedLanes() * info.bytes)};
  pass.winnerOffsets = pass.rowStarts = {resultBytes};
  ScratchCount scratch;
  CountWidenBytes(scratch, info, pass.LoadedLanes());
  scratch.Borrow(pass.keys.bytes);
  scratch.Borrow(3 * resultBytes);
  scratch.Take(resultBytes);
  pass.output = SizeResults(scratch, info, pass.ResultCount(k), indexBytes);
  pass.scratch = {scratch.peak};
}

}  // namespace ascend_reduce
