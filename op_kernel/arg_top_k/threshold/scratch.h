// The buffers and the scratch of the passes in this folder. Each function follows the component that it is named after.
#pragma once

#include "tiling.h"

namespace ascend_reduce {

// The elements of 64 bits whose words are split at a time.
HOST_DEVICE uint32_t WordPieceLength(uint32_t chunkLength) { return RoundUp(chunkLength / 2, kChunkUnit); }

HOST_DEVICE uint32_t MarkScratch(ElementInfo info, uint32_t chunkLength) {
  ScratchCount scratch;
  if (DigitCount(info) == 1) {
    CountToApproximateKeys(scratch, info, chunkLength);
  } else {
    scratch.Take((kMaxBounds - 1) * MaskBytes(chunkLength));
    scratch.Borrow(chunkLength * kWordBytes);
    if (info.bytes == 8) CountToWords(scratch, WordPieceLength(chunkLength));
  }
  return scratch.peak;
}

// Returns the scratch of Find.
HOST_DEVICE uint32_t SizeThresholdFilter(ElementInfo info, uint32_t chunkLength, ThresholdFilterTiling& filter) {
  const uint32_t words = chunkLength / kMaskWordBits;
  filter.found = {Padded(chunkLength * sizeof(int16_t))};
  filter.table = filter.packsWords ? BufferSize{Padded(words * sizeof(int16_t))} : filter.found;
  const uint32_t packing = Padded(words * kWordBytes) + MaskBytes(words) + 2 * filter.table.bytes + filter.found.bytes;
  return MaskBytes(chunkLength) + ScalarMax(MarkScratch(info, chunkLength), filter.packsWords ? packing : 0);
}

constexpr uint32_t kReadElementScratch = 2 * kRepeatBytes;

// For the Sampler's RankSpread, whatever it ranks.
HOST_DEVICE void CountRankSpread(ScratchCount& scratch, ElementInfo info, uint32_t count) {
  scratch.Take(RoundUp(count, kRepeatWords) * WidenedBytes(info));
  scratch.Borrow(Padded(count * kWordBytes) + GatherElementsScratch(count, WidenedBytes(info)));
  CountSelect(scratch, info, {1, count, count, 0});
  scratch.Borrow(kReadElementScratch);
}

// Sizes what the two passes share, and returns the scratch of Find. It leaves in `scratch` the widened chunk.
HOST_DEVICE uint32_t SizeThresholdParts(ScratchCount& scratch, ElementInfo info, ThresholdPassTiling& pass) {
  SegmentReaderTiling& reader = pass.reader;
  reader.input = {Padded(reader.chunkLength * info.bytes)};
  CountWidenBytes(scratch, info, reader.chunkLength);
  pass.payloads = {0};
  if (reader.sampleLength > 0) {
    const SelectShape sample{1, reader.sampleLength, pass.RankedInSample(), pass.sampleLevels};
    ScratchCount all;
    ScratchCount spread;
    CountSelect(all, info, sample);
    CountRankSpread(spread, info, reader.sampleBursts);
    scratch.Borrow(ScalarMax(all.peak, spread.peak));
    pass.payloads = {ScalarMax(SizePayloadTable(sample).bytes, Padded(reader.sampleBursts * kWordBytes))};
  }
  return SizeThresholdFilter(info, reader.chunkLength, pass.filter);
}

// Sets all buffers of a pass whose lengths and levels are chosen.
HOST_DEVICE void SizeStreamingSelect(ElementInfo info, uint32_t indexBytes, uint32_t k, StreamingSelectTiling& tiling) {
  ThresholdPassTiling& pass = tiling.pass;
  const uint32_t capacity = tiling.candidates.capacity;
  // Elements of 64 bits are written in whole repeats from any block.
  tiling.candidates.elements = {Padded((capacity + kRepeatWords) * WidenedBytes(info))};
  tiling.candidates.positions = {Padded(capacity * kWordBytes)};
  ScratchCount scratch;
  const uint32_t finding = SizeThresholdParts(scratch, info, pass);
  ScratchCount searching;
  CountRankSpread(searching, info, tiling.searchLength);
  searching.Borrow(finding);
  ScratchCount selecting;
  CountSelect(selecting, info, {1, capacity, k, 0});
  selecting.Borrow(Padded(RoundUp(k, kRepeatWords) * ScalarMax(info.bytes, kWordBytes)) +
                   GatherAtOffsetsScratch(k, WidenedBytes(info)));
  pass.output = SizeResults(selecting, info, k, indexBytes);
  scratch.Borrow(ScalarMax(searching.peak, selecting.peak));
  pass.payloads = {ScalarMax(pass.payloads.bytes, Padded(ScalarMax(capacity, tiling.searchLength) * kWordBytes))};
  pass.scratch = {scratch.peak};
}

constexpr uint32_t kMaxSampleSelectTasks = 1024;  // Every core reads the count of each task.

HOST_DEVICE void SizeSampleSelect(ElementInfo info, uint32_t tasks, SampleSelectTiling& tiling) {
  ThresholdPassTiling& pass = tiling.pass;
  ScratchCount scratch;
  const uint32_t finding = SizeThresholdParts(scratch, info, pass);
  scratch.Borrow(finding);
  scratch.Take(2 * Padded(tiling.batch * kWordBytes));
  pass.output = SizeResults(scratch, info, tiling.batch, kWordBytes);
  pass.scratch = {scratch.peak};
  tiling.count = {Padded(sizeof(CandidateCount))};
  tiling.counts = {Padded(tasks * sizeof(CandidateCount))};
}

// These buffers fit wherever those of the pass before have.
HOST_DEVICE CompactTiling SizeCompactPass(const SampleSelectTiling& before) {
  return {before.counts, before.pass.output.indices, before.pass.reader.input};
}

}  // namespace ascend_reduce
