// What the planner tells the ReduceMax and ReduceMin kernel. Plain C++11 data, shared by the host and the device.
#pragma once

#include <cstdint>

namespace ascend_reduce {

// A pass sees its input as [outer axes..., groups, rows, inner] and reduces `rows` and every second outer axis.
// A task is the tiles that make the same outputs. The strategy says how a tile lies in the buffer.
enum class ReduceStrategy : uint8_t {
  kCopy,           // nothing is reduced
  kRows,           // inner is 1: each group starts on a block, and is folded across its lanes
  kPackedRows,     // the same for short rows of floats, loaded as they lie and told apart by masks
  kTurnedRows,     // the same for 64-bit types: transposed, so that each group has a lane, and folded as columns
  kColumns,        // each row starts on a block, and the rows are folded lane by lane
  kKeptStrips,     // small or unaligned groups: 16 strips of groups are transposed, which aligns every element
  kReducedStrips,  // the same with 16 strips of the rows of one long group, which are folded together at the end
};

// A core's buffer. The scratch areas are offsets in lanes; the widened tile is at 0. For 64-bit types a second plane
// of scratch follows the first, and then the room that their picker needs.
struct ReduceBuffers {
  uint32_t inputBytes;   // each of two slots
  uint32_t outputBytes;  // likewise
  uint32_t best;
  uint32_t result;
  uint32_t work;
  uint32_t spare;
  uint32_t planeLanes;
  uint32_t wordSpareBytes;
};

struct ReducePass {
  uint64_t groups;
  uint64_t rows;
  uint64_t inner;
  uint64_t rowStride;     // elements from one row to the next
  uint64_t groupOutputs;  // `inner`, or less if strips reduce axes within it
  uint64_t tasks;
  uint64_t steps;  // places in the input that a task reads
  uint32_t taskGroups;
  uint32_t tileGroups;  // fewer than taskGroups if the groups come a few at a time, to be finished together
  uint32_t tileRows;
  uint32_t tileWidth;
  uint32_t pitch;        // lanes from one group (rows), row (columns) or strip to the next
  uint32_t resultPitch;  // the same among a task's results
  uint32_t stripItems;   // groups or rows in a strip
  uint32_t period;       // lanes of the accumulator for each group or strip; 0 if a task is finished from its one tile
  uint32_t layers;       // steps in a tile; more than 1 only if a step is small and holds whole groups
  uint32_t parts;        // cores that share a task's steps
  uint32_t cores;
  ReduceStrategy strategy;
  uint8_t windows;       // the repeats that a packed row is cut into
  uint8_t turnedLength;  // rows of 64-bit keys are folded to this length, and then transposed
  bool turns;       // each tile is transposed as it is decoded; strips that accumulate are transposed once, in the end
  bool sieves;      // tiles of 64-bit rows first go to the sieve
  uint8_t rowAxis;  // where `rows` stands in ReduceTiling::sizes
  uint8_t rank;     // of the axes there that this pass uses
  ReduceBuffers buffers;
};

// The sieve's limits, and its buffer.
constexpr uint32_t kSieveRows = 8;        // in a tile
constexpr uint32_t kSieveGroups = 64;     // in a task
constexpr uint32_t kSieveDepth = 192;     // repeats in a tile's row
constexpr uint32_t kSieveCandidates = 8;  // elements that it compares for a row of a tile, before it gives up
constexpr uint32_t kSieveRest = 7;        // tiles that it then lets pass
constexpr uint32_t kSieveBytes = 4 * (kSieveDepth + 2 * kSieveRows + 8 + kSieveRows * (64 + kSieveDepth));

constexpr uint32_t kMaxMergedRank = 27;

struct ReduceTiling {
  ReducePass first;
  ReducePass second;   // if first.parts > 1: reduces the workspace, seen as [parts, outputs]
  uint64_t slotBytes;  // of one part in the workspace
  // The merged shape. Axes at even positions are kept and the others reduced; the first and the last are kept.
  uint64_t sizes[kMaxMergedRank];
};

}  // namespace ascend_reduce

// Tiling keys must be literals.
#define REDUCE_KEY_ALONE 0
#define REDUCE_KEY_EXCHANGE 1
