// What the ArgMinMax planner tells the kernel. Plain C++11 data, shared by host and device.
#pragma once

#include <cstdint>

namespace ascend_reduce {

// All but the first are for the last axis. 64-bit types have only rows and windows there, by rounded keys.
enum ArgMethod : uint32_t {
  kArgColumns,  // tiles meet lane by lane, then the rows of the survivors are folded
  // Whole rows in a tile.
  kArgRows,     // a repeat or more for each row
  kArgBlocks,   // rows of a few whole blocks: eight share a repeat
  kArgStrips,   // other tiny rows: a transposition gives each a lane
  kArgWindows,  // of each row only the best group of one repeat is kept, and searched later
  // By chunks.
  kArgLongRows,     // the best key of each chunk is listed, and only the best chunk is read again and searched
  kArgWriteLists,   // the first half of that, with one part of a row on each core
  kArgSearchLists,  // the second half, as its merge, with one row on each core
};

// The unified buffer's parts. The planner sizes them; a pass allocates those whose size is not 0.
enum ArgBuffer : uint32_t {
  // Every method.
  kArgKeys,       // a tile's keys, where they are not its elements
  kArgValues,     // a tile's values, where they are neither its elements nor its keys
  kArgSpare,      // lent to one step at a time
  kArgMasks,      // three masks of one bit a lane
  kArgWinners,    // the values that were chosen
  kArgElements,   // the same as elements, where that differs
  kArgPositions,  // where they stand on the axis
  kArgIndices,    // the same in 64 bits
  kArgFetched,    // in a merge, one block for each winning part's own position
  kArgWork,       // a tile of candidates
  kArgOffsets,    // for Gather
  kArgGathered,   // keys after a Gather or a transposition
  // Columns.
  kArgBestKeys,  // each lane's best so far
  kArgBestValues,
  kArgSteps,        // the step that each lane's best came from
  kArgWrapTable,    // each lane's own offset
  kArgGatherTable,  // the offsets that bring a tile into [rows, outputs]
  kArgFoldedKeys,   // the results of a fold
  kArgFoldedMarks,
  // The last axis.
  kArgLaneNumbers,   // what a hit in each lane stands for, as half or float
  kArgCounting,      // 0, 1, 2, ...
  kArgPairStarts,    // of each row in kArgGroupPairs
  kArgRowStarts,     // of each row in the tile
  kArgRowBest,       // the best key of each row
  kArgRowNumbers,    // the best lane number of each row
  kArgRowBlocks,     // one block for each row
  kArgGroupBest,     // the best key of each group of one repeat
  kArgGroupPairs,    // the same, each with its lane
  kArgGroupStarts,   // of each row's best group
  kArgStripOrder,    // where a transposition leaves each row's result
  kArgChunkRepeats,  // each chunk, wrapped onto one repeat
  kArgChunkBest,     // the best key of each chunk or window
  kArgChunkStarts,   // of each row's best chunk or window
  kArgStartBlocks,   // the same in bytes, and one block for each row
  kArgBlockSteps,    // 0, 32, 64, ...
  kArgFirstWindows,  // the offsets of the blocks of each row's first window
  kArgWindowRows,    // the best window of each row
  kArgBufferCount,
};

// A column search packs a step and a place in the tile into one mark below this. So are positions within a part.
constexpr uint32_t kArgMarkLimit = 1U << 30U;
constexpr uint32_t kArgMaskCount = 3;
// A quick search takes more rows than an instruction has repeats. If it fails, they are searched this many at a time.
constexpr uint32_t kArgRowBatch = 240;

// One sweep over a tensor [outer, length, inner], which gives winners [outer, parts, inner].
//
// The axis is taken in steps of `rows` positions. The last step starts at length - rows, so that it is whole too:
// seeing an element twice changes neither its first nor its last place.
struct ArgPass {
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint64_t parts;      // of the axis; more than one needs a merge
  uint32_t partSteps;  // in each part but the last
  uint32_t method;
  uint32_t rounded;  // whether float keys that may merge neighbours are tried first
  uint32_t cores;
  uint32_t slabs;       // outer positions that are searched together
  uint32_t rows;        // axis positions in a step; a chunk or a window, if rows are cut into those
  uint32_t columns;     // inner positions in a tile
  uint32_t rowPitch;    // in the tile, in elements
  uint32_t slabPitch;   // likewise
  uint32_t tileLanes;   // the capacity of a tile, and the gap between the planes of a 64-bit type
  uint32_t slotBytes;   // of each of the two input buffers
  uint32_t tileChunks;  // in one copy: chunks of a long row, rows that give windows, or steps of a race

  // Columns: rows = wrapRows x gatherRows. The first factor is folded where it lies, the second after a Gather.
  uint32_t wrapRows;
  uint32_t gatherRows;
  uint32_t foldedLanes;  // the capacity for the result of a fold, and the gap between its planes
  uint32_t quickRace;    // whether keys that may be NaN race by one comparison, which their results must then justify
  uint32_t stepShift;    // a mark is step << stepShift, plus an offset in the tile

  // The last axis.
  uint32_t directLanes;  // a longer row is first narrowed to its best group of one repeat
  uint32_t quickLanes;   // likewise when the reductions' own index is tried; 0 if it is not

  uint32_t bufferBytes[kArgBufferCount];
};

struct ArgTiling {
  ArgPass scan;
  // If the scan has several parts, their merge. After rounded keys, the exact search of the rows that one core leaves.
  ArgPass second;
  uint64_t positionsOffset;  // in the workspace, of the int32 positions of the parts' winners
  uint32_t getMax;
  uint32_t selectLast;
};

}  // namespace ascend_reduce
