// The tilings of the passes that compare long rows with a threshold.
#pragma once

#include "../select/scratch.h"

namespace ascend_reduce {

constexpr uint32_t kMaxSampleBursts = 512;
constexpr uint32_t kMaskWordBits = 16;
constexpr uint32_t kChunkUnit = 8 * kBlockBytes;  // The mask of so many elements is one block.
constexpr uint32_t kCandidateUnit = 16;           // So many widened elements of any type are whole blocks.
constexpr uint32_t kMaxBounds = 3;                // See PassingRanges.

// If the element at this rank of a sample equals the one at `rank`, the threshold there has many ties.
HOST_DEVICE uint32_t RankBeyond(uint32_t rank) { return rank + rank / 8 + 2; }

struct SegmentReaderTiling {
  TILING_FIELD(uint32_t, chunkLength, "the elements in one copy");
  TILING_FIELD(uint32_t, shortestHead, "how far the first chunk may be cut, to align the others");
  TILING_FIELD(uint32_t, sampleLength, "the elements in a sample; 0 for none");
  TILING_FIELD(uint32_t, sampleBursts, "the places that they come from");
  TILING_FIELD(uint32_t, shortestSampled, "a shorter segment has no sample");
  TILING_FIELD(DoubleBufferSize, input, "a chunk or a sample");
};

struct ThresholdFilterTiling {
  TILING_FIELD(bool, packsWords, "1 if so few elements pass that the empty words of their mask are skipped");
  TILING_FIELD(BufferSize, table, "the positions in a chunk, or in the words of its mask");
  TILING_FIELD(BufferSize, found, "the positions of the elements of a chunk that pass");
};

struct CandidateBufferTiling {
  TILING_FIELD(uint32_t, capacity, "the candidates that fit");
  TILING_FIELD(BufferSize, elements, "the candidates");
  TILING_FIELD(BufferSize, positions, "their positions in the segment");
};

// What the two passes have in common.
struct ThresholdPassTiling {
  TILING_FIELD(uint32_t, sampleRank, "the rank in the sample that gives the threshold");
  TILING_FIELD(uint32_t, burstRank, "the bursts of the sample that must have an element that passes");
  TILING_FIELD(uint32_t, sampleLevels, "the levels of groups with which the sample is ranked");
  TILING_FIELD(SegmentReaderTiling, reader, "");
  TILING_FIELD(ThresholdFilterTiling, filter, "");
  TILING_FIELD(BufferSize, payloads, "the payloads of the positions in a sort");
  TILING_FIELD(BufferSize, scratch, "temporary results");
  TILING_FIELD(OutputBuffers, output, "");

  HOST_DEVICE uint32_t RankedInSample() const { return RankBeyond(sampleRank); }
};

struct StreamingSelectTiling {
  TILING_FIELD(uint32_t, tooMany, "if more elements of a chunk pass, a sample of the chunk gives a better threshold");
  TILING_FIELD(uint32_t, searchLength, "the elements in such a sample");
  TILING_FIELD(uint32_t, searchMargin, "the ranks in it from where the k-th should be to the threshold");
  TILING_FIELD(ThresholdPassTiling, pass, "");
  TILING_FIELD(CandidateBufferTiling, candidates, "");
};

// Each task of SampleSelectPass tells all cores what it has found.
struct CandidateCount {
  uint32_t passing;
  uint32_t ties;  // These equal a threshold that only better elements pass. The count may stop at k.
};

struct CompactTiling {
  TILING_FIELD(BufferSize, counts, "the counts of all tasks");
  TILING_FIELD(BufferSize, filler, "copies of the worst element");
  TILING_FIELD(DoubleBufferSize, relay, "candidates on their way");
};

struct SampleSelectTiling {
  TILING_FIELD(uint32_t, segmentLength, "the elements of a row that one task filters");
  TILING_FIELD(uint32_t, taskCapacity, "the candidates of a task that fit the workspace");
  TILING_FIELD(uint32_t, rowCapacity, "the candidates of a row that fit the workspace");
  TILING_FIELD(uint32_t, cores, "the cores that have work");
  TILING_FIELD(uint32_t, batch, "the candidates that are written at a time");
  TILING_FIELD(ThresholdPassTiling, pass, "");
  TILING_FIELD(BufferSize, count, "a task's count on its way to global memory");
  TILING_FIELD(BufferSize, counts, "the counts of all tasks, for a second reading");
};

}  // namespace ascend_reduce
