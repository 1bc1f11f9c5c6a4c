// The buffers and the scratch of the passes in this folder. Each function follows the component that it is named after.
#pragma once

#include "tiling.h"

namespace ascend_reduce {

// Chunks and candidates are read in whole repeats from any block, so their buffers have one repeat more.
HOST_DEVICE uint32_t WithSpareRepeat(uint32_t count) { return count + kRepeatWords; }

HOST_DEVICE void SizeThresholdFilter(ScratchCount& scratch, ElementInfo info, uint32_t chunkLength,
                                     ThresholdFilterTiling& filter) {
  const uint32_t groups = RoundUp(chunkLength, kRepeatWords) / kGroupLanes;
  filter.groups = {Padded(groups * kWordBytes)};
  filter.candidates = {Padded(filter.batch * kWordBytes)};
  ScratchCount start;
  start.Take(MaskBytes(groups) + groups * kWordBytes);
  info.IsDouble() ? start.Take(groups * kBlockBytes) : CountToApproximateKeys(start, info, chunkLength);
  const uint32_t batch = WithSpareRepeat(filter.batch);
  ScratchCount next;
  next.Take(MaskBytes(batch) + Padded(batch * kWordBytes) + batch * WidenedBytes(info));
  next.Borrow(ScalarMax(GatherAtOffsetsScratch(batch, WidenedBytes(info)), batch * kWordBytes));
  CountToApproximateKeys(next, info, batch);
  if (info.Planes() == 2) next.Borrow(2 * MaskBytes(batch) + SplitWordsScratch(batch));
  scratch.Borrow(ScalarMax(start.peak, next.peak));
}

// Sizes what the two passes share. It leaves in `scratch` the widened chunk.
HOST_DEVICE void SizeThresholdPass(ScratchCount& scratch, ElementInfo info, uint32_t sampleK,
                                   ThresholdPassTiling& pass) {
  const uint32_t chunkLength = pass.reader.chunkLength;
  pass.reader.input = {Padded(WithSpareRepeat(chunkLength) * info.bytes)};
  CountWidenBytes(scratch, info, WithSpareRepeat(chunkLength));
  SizeThresholdFilter(scratch, info, chunkLength, pass.filter);
  const SelectShape sample{1, pass.reader.sampleLength, sampleK, pass.sampleLevels};
  ScratchCount ranking;
  if (sample.length > 0) CountSelect(ranking, info, sample, /*exact=*/false);
  scratch.Borrow(ranking.peak);
  pass.payloads = {ScalarMax(pass.filter.groups.bytes, pass.filter.candidates.bytes, SizePayloadTable(sample).bytes)};
}

// Sets all buffers of a pass whose lengths and levels are chosen.
HOST_DEVICE void SizeStreamingSelect(ElementInfo info, uint32_t indexBytes, uint32_t k, StreamingSelectTiling& tiling) {
  ThresholdPassTiling& pass = tiling.pass;
  const uint32_t capacity = tiling.candidates.capacity;
  const SelectShape head{1, pass.reader.headLength, k, tiling.headLevels};
  const SelectShape candidates{1, capacity, k, 0};
  tiling.candidates.elements = {Padded(WithSpareRepeat(capacity) * WidenedBytes(info))};
  tiling.candidates.positions = {Padded(capacity * kWordBytes)};
  ScratchCount scratch;
  SizeThresholdPass(scratch, info, pass.sampleRank, pass);
  ScratchCount selecting;
  CountSelect(selecting, info, head);
  selecting.taken = 0;
  CountSelect(selecting, info, candidates);
  selecting.Borrow(Padded(RoundUp(k, kRepeatWords) * ScalarMax(info.bytes, kWordBytes)) +
                   GatherAtOffsetsScratch(k, WidenedBytes(info)));
  pass.output = SizeResults(selecting, info, k, indexBytes);
  scratch.Borrow(selecting.peak);
  pass.payloads = {ScalarMax(pass.payloads.bytes, SizePayloadTable(head).bytes, SizePayloadTable(candidates).bytes)};
  pass.scratch = {scratch.peak};
}

HOST_DEVICE void SizeSampleSelect(ElementInfo info, SampleSelectTiling& tiling) {
  ThresholdPassTiling& pass = tiling.pass;
  ScratchCount scratch;
  SizeThresholdPass(scratch, info, 1, pass);
  pass.output = SizeResults(scratch, info, pass.filter.batch, kWordBytes);
  pass.scratch = {scratch.peak};
  tiling.count = {Padded(sizeof(CandidateCount))};
}

constexpr uint32_t kMaxSampleSelectTasks = 1024;  // Every core reads the count of each task.

// These buffers fit wherever those of the pass before have.
HOST_DEVICE CompactTiling SizeCompactPass(uint32_t tasks, const ThresholdPassTiling& before) {
  return {{Padded(tasks * sizeof(CandidateCount))}, before.output.indices, {Padded(before.reader.input.slotBytes / 2)}};
}

}  // namespace ascend_reduce
