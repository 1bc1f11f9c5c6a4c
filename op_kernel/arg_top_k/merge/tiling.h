// The tiling of the pass that joins sorted lists, and the sizes of its buffers.
#pragma once

#include "../select/scratch.h"

namespace ascend_reduce {

struct MergeTiling {
  TILING_FIELD(bool, selectsAtOnce, "1 if the window holds all lists of a row, 0 if they are merged four at a time");
  TILING_FIELD(uint32_t, window, "the elements that the unified buffer holds");
  TILING_FIELD(uint32_t, levels, "the levels of groups");
  TILING_FIELD(uint32_t, windowRanks, "the ranks of a merge that one window is sure to cover");
  TILING_FIELD(uint32_t, listSamples, "the samples from each list that say where a window ends");
  TILING_FIELD(BufferSize, values, "the values in the window");
  TILING_FIELD(BufferSize, indices, "their indices");
  TILING_FIELD(BufferSize, samples, "the samples, one in each block");
  TILING_FIELD(BufferSize, payloads, "the payloads of the positions in the window");
  TILING_FIELD(BufferSize, scratch, "temporary results");
  TILING_FIELD(OutputBuffers, output, "");
};

// In the window, lists start at multiples of this, so that their values and their indices both start on blocks.
HOST_DEVICE uint32_t MergedListUnit(ElementInfo info) { return ScalarMax(kBlockBytes / info.bytes, kBlockWords); }

// Sets all buffers of a pass that takes up to `k` from each window.
HOST_DEVICE void SizeMergePass(ElementInfo info, uint32_t listIndexBytes, uint32_t indexBytes, uint32_t k,
                               MergeTiling& pass) {
  const SelectShape window{1, pass.window, k, pass.levels};
  const uint32_t lanes = RoundUp(window.Lanes(), kRepeatWords);
  const uint32_t samples = RoundUp(kMergeWays * pass.listSamples, kRepeatWords);
  pass.values = {Padded(lanes * info.bytes)};
  pass.indices = {Padded(pass.window * listIndexBytes)};
  pass.samples = {Padded(kMergeWays * pass.listSamples * kBlockBytes)};
  pass.payloads = SizePayloadTable(window);
  ScratchCount scratch;
  CountWidenBytes(scratch, info, lanes);
  CountSelect(scratch, info, window);
  scratch.Borrow(GatherAtOffsetsScratch(k, listIndexBytes));
  pass.output = SizeResults(scratch, info, k, indexBytes);
  ScratchCount sampling;
  sampling.Take(samples * (2 * kWordBytes + WidenedBytes(info)));
  CountWidenBytes(sampling, info, pass.samples.bytes);
  CountSelect(sampling, info, {1, samples, samples, 0});
  pass.scratch = {ScalarMax(scratch.peak, samples > 0 ? sampling.peak : 0)};
}

}  // namespace ascend_reduce
