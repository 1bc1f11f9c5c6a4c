// The tilings of the passes that compare long rows with a threshold.
#pragma once

#include "../select/scratch.h"

namespace ascend_reduce {

constexpr uint32_t kSampleBurstBytes = 128;
constexpr uint32_t kChunkUnit = kSortLanes * kGroupLanes;  // The groups of so many elements fill one sort.
constexpr uint32_t kCandidateUnit = 16;                    // So many widened elements of any type are whole blocks.

struct SegmentReaderTiling {
  TILING_FIELD(uint32_t, chunkLength, "the elements in one copy");
  TILING_FIELD(uint32_t, headLength, "the elements in the first chunk of a segment");
  TILING_FIELD(uint32_t, shortestHead, "how far the first chunk may be cut, to align the others");
  TILING_FIELD(uint32_t, sampleLength, "the elements in a sample; 0 for none");
  TILING_FIELD(uint32_t, shortestSampled, "a shorter segment has no sample");
  TILING_FIELD(DoubleBufferSize, input, "a chunk or a sample");
};

struct ThresholdFilterTiling {
  TILING_FIELD(uint32_t, batch, "the elements that are compared at a time");
  TILING_FIELD(BufferSize, groups, "the payloads of the groups that pass");
  TILING_FIELD(BufferSize, candidates, "the offsets of the elements of a batch that pass");
};

struct CandidateBufferTiling {
  TILING_FIELD(uint32_t, capacity, "the candidates that fit");
  TILING_FIELD(BufferSize, elements, "the candidates");
  TILING_FIELD(BufferSize, positions, "their positions in the segment");
};

// What the two passes have in common.
struct ThresholdPassTiling {
  TILING_FIELD(uint32_t, sampleRank, "the rank in the sample that gives the threshold");
  TILING_FIELD(uint32_t, sampleLevels, "the levels of groups with which the sample is ranked");
  TILING_FIELD(SegmentReaderTiling, reader, "");
  TILING_FIELD(ThresholdFilterTiling, filter, "");
  TILING_FIELD(BufferSize, payloads, "the payloads of the positions in a batch or a sort");
  TILING_FIELD(BufferSize, scratch, "temporary results");
  TILING_FIELD(OutputBuffers, output, "");
};

struct StreamingSelectTiling {
  TILING_FIELD(uint32_t, headLevels, "the levels of groups with which the first chunk is ranked");
  TILING_FIELD(uint32_t, expectedRank, "the rank in the sample that the k-th of the segment should have");
  TILING_FIELD(ThresholdPassTiling, pass, "");
  TILING_FIELD(CandidateBufferTiling, candidates, "");
};

// Each task of SampleSelectPass tells all cores how many candidates it has kept.
struct CandidateCount {
  uint32_t kept;
  uint32_t sure;  // This leaves out the doubles whose approximate key is NaN, which pass whatever they are.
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
  TILING_FIELD(ThresholdPassTiling, pass, "");
  TILING_FIELD(BufferSize, count, "a task's count on its way to global memory");
};

}  // namespace ascend_reduce
