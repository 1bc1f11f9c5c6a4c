// Each function here sizes one pass of ArgTopK, and says roughly how long it would take.
#pragma once

#include "../../../op_kernel/arg_top_k/tiling.h"
#include "../cost_model.h"

namespace ascend_reduce {
namespace top_k {

// The part of a problem that one round works on.
struct Round {
  ElementInfo info;
  uint32_t indexBytes;  // No pass writes wider indices.
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint64_t k;
  Chip chip;
  const ForcedStrategy* forced;

  Segments CutInto(uint64_t segmentLength) const { return {length, segmentLength, k}; }
};

constexpr uint32_t kMaxTileLanes = 16384;
constexpr double kExtraPassPenalty = 1.07;  // The cost of SyncAll is a guess, so one more pass must gain this much.

// The workspace of a round stays in the cache if it is at most four times the unified buffers of all cores.
inline uint64_t WorkspaceLimit(const Chip& chip) { return uint64_t{4} * chip.cores * chip.ubBytes; }

// These are in select_cost.cpp. They are about TileTopK.
double KeyCycles(ElementInfo info);
double SelectCycles(ElementInfo info, const SelectShape& shape);
// Whether the groups are so many that ranking them leaves some out.
bool GroupingHelps(const SelectShape& shape);

// These are in tiles.cpp. The cycles of a first pass include the start of its cores. Only rows can be cut into
// segments.
BestCandidate<FirstPassTiling> PlanTilePass(const Round& round, uint64_t segmentLength);
// The longest segment that a tile can sort. It is whole repeats.
uint64_t LongestSortedSegment(const Round& round);
// From [outer, length, inner] elements of `bytes` to rows of elements of `dstBytes`.
struct Transposition {
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint64_t srcPitch;  // This goes from one position to the next.
  uint64_t dstPitch;
  uint32_t bytes;
  uint32_t dstBytes;
  uint32_t burstUnit;  // See TransposePassTiling.
};
BestCandidate<TransposePassTiling> PlanTranspose(const Chip& chip, const Transposition& job);

// This is in network.cpp. It takes only whole rows or columns.
BestCandidate<FirstPassTiling> PlanNetworkPass(const Round& round);

// These are in threshold.cpp. The sample selection's cycles include all its later passes, and assume that it succeeds.
constexpr uint32_t kFewestCandidates = 1024;  // A smaller buffer must shrink too often.
BestCandidate<FirstPassTiling> PlanStreamingSelect(const Round& round, uint64_t segmentLength);
BestCandidate<SampleSelectTiling> PlanSampleSelect(const Round& round, const MergeTiling& merge);

// These are in merge.cpp. Their cycles include every wait for all cores.
BestCandidate<MergeTiling> PlanMerge(const Round& round, uint64_t segmentLength, uint32_t cores);
MergeTiling WidestMerge(const Round& round);
double MergeCycles(const Round& round, const MergeTiling& pass, Segments segments, uint32_t cores);

}  // namespace top_k
}  // namespace ascend_reduce
