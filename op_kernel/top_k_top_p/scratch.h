// Sizes the buffers of TopKTopP, and counts its scratch.
#pragma once

#include "../arg_top_k/select/scratch.h"
#include "tiling.h"

namespace ascend_reduce {

// For Collector::AddBlocks.
HOST_DEVICE uint32_t CollectScratch(const TopKTopPTiling& tiling) {
  const uint32_t half = tiling.collector.HalfCapacity();
  const uint32_t blocks = tiling.reader.chunkLength / kBlockWords;
  return Padded(blocks * kWordBytes) + Padded(blocks * sizeof(int16_t)) + Padded(half * kWordBytes) +
         2 * MaskBytes(half);
}

HOST_DEVICE uint32_t ScanScratch(ElementInfo info, const TopKTopPTiling& tiling) {
  const uint32_t lanes = tiling.reader.chunkLength;
  const uint32_t blocks = lanes / kBlockWords;
  ScratchCount scratch;
  if (!info.IsFloat32()) scratch.Take(lanes * kWordBytes);
  scratch.Take(blocks * kWordBytes);
  scratch.Take(kCuts * MaskBytes(lanes));
  scratch.Take(MaskBytes(blocks));
  scratch.Borrow(MaskBytes(lanes));
  scratch.Borrow(CollectScratch(tiling));
  return scratch.peak;
}

// The capacity and the lengths of a chunk and of a sample must be set. The other steps take less scratch than a scan or
// a sort does.
HOST_DEVICE void SizeTopKTopP(ElementInfo info, TopKTopPTiling& tiling) {
  const uint32_t chunkBytes = tiling.reader.chunkLength * info.bytes;
  CollectorTiling& collector = tiling.collector;
  tiling.limits.buffer.bytes = Padded(kLimitRows * sizeof(int64_t)) + 2 * Padded(kLimitRows * kWordBytes);
  tiling.reader.input.slotBytes = chunkBytes;
  tiling.reader.sample.bytes = tiling.reader.sampleLength * info.bytes;
  collector.list.bytes = collector.capacity * kWordBytes;
  collector.blocks.bytes = collector.HalfCapacity() * kWordBytes;
  collector.offsets.bytes = Padded(tiling.reader.chunkLength / kBlockWords * sizeof(int16_t));
  tiling.scanner = {{(kCuts + 1) * kRepeatBytes}, {kRepeatBytes}};
  tiling.dropped.bytes = kRepeatBytes;
  tiling.scratch.bytes = ScalarMax(ScanScratch(info, tiling), SortBuffersBytes(collector.capacity));
}

}  // namespace ascend_reduce
