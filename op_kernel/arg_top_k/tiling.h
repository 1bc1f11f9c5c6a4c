// What the planner tells the kernel of ArgTopK. The input is [outer, length, inner], and the output [outer, k, inner].
#pragma once

#include "../arg_min_max/tiling.h"
#include "merge/tiling.h"
#include "network/tiling.h"
#include "segments.h"
#include "threshold/tiling.h"
#include "tiles/tiling.h"

namespace ascend_reduce {

// The first pass finds the best of each segment.
struct FirstPassTiling {
  TILING_FIELD(uint64_t, segmentLength, "the most elements of a row that go to one task");
  TILING_FIELD(uint32_t, cores, "the cores that have work");
  TILING_FIELD(bool, streams, "1 if segments are compared with a threshold, 0 if tiles are selected from");
  TILING_FIELD(TilePassTiling, tiles, "");
  TILING_FIELD(StreamingSelectTiling, streaming, "");
  TILING_FIELD(NetworkPassTiling, network, "");

  HOST_DEVICE bool UsesNetwork() const { return network.rows > 0; }

  // If the axis is the last one and is not cut, the cores share the rows in groups of this many. See CoreShare.
  HOST_DEVICE uint32_t RowsPerTask() const { return streams ? 1 : UsesNetwork() ? network.rows : tiles.tile.outer; }
};

struct ArrayOffsets {
  TILING_FIELD(uint64_t, values, "where the values start in the workspace");
  TILING_FIELD(uint64_t, indices, "where their indices start");
};

// The transposed input is at the start of the workspace. Each merge reads one set of lists and writes the other.
struct TopKWorkspace {
  TILING_FIELD(ArrayOffsets, transposedResults, "");
  TILING_FIELD(ArrayOffsets, evenLists, "");
  TILING_FIELD(ArrayOffsets, oddLists, "");
  TILING_FIELD(uint64_t, candidateCounts, "where the counts of the sample selection start");
};

struct TopKTiling {
  TILING_FIELD(uint64_t, outer, "the elements before the axis");
  TILING_FIELD(uint64_t, length, "the size of the axis");
  TILING_FIELD(uint64_t, inner, "the elements after the axis");
  TILING_FIELD(uint64_t, k, "the results along the axis");
  // All passes finish one round before the next starts, which limits the workspace.
  TILING_FIELD(uint64_t, roundOuter, "the outer positions of a round");
  TILING_FIELD(uint64_t, roundInner, "the inner positions of a round");
  TILING_FIELD(uint64_t, transposedLength, "the positions that are transposed at a time: whole segments, or all");
  TILING_FIELD(uint64_t, rowPitch, "the elements from one row to the next, which in the workspace may be padded");
  TILING_FIELD(bool, findMax, "1 for the greatest elements, 0 for the least");
  TILING_FIELD(bool, transposes, "1 if the columns go through the workspace as rows");
  TILING_FIELD(bool, triesSampleSelect, "1 if the sample selection runs first, and the other passes only if it fails");
  TILING_FIELD(FirstPassTiling, firstPass, "");
  TILING_FIELD(MergeTiling, merge, "");
  TILING_FIELD(SampleSelectTiling, sampleSelect, "");
  TILING_FIELD(CompactTiling, compact, "");
  TILING_FIELD(MergeTiling, candidateMerge, "");
  TILING_FIELD(TransposePassTiling, transposeInput, "");
  TILING_FIELD(TransposePassTiling, transposeValues, "");
  TILING_FIELD(TransposePassTiling, transposeIndices, "");
  TILING_FIELD(TopKWorkspace, workspace, "");
};

// One struct serves all tiling keys, and each key reads one member. With a struct for each key, CANN's build for a
// static shape would compile the other keys' branches against the wrong one.
struct ArgTopKTiling {
  TILING_FIELD(TopKTiling, selection, "");
  TILING_FIELD(ArgTiling, search, "");  // With a k of 1, the kernel of ArgMinMax may do the work.
};

constexpr uint32_t kFirstSearchKey = 2;  // ArgMinMax's two tiling keys follow the two of the selection.

}  // namespace ascend_reduce
