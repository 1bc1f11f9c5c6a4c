// What the planner tells the top-k kernel. Plain C++11, because both include it.
//
// A line is the `length` elements along the axis that compete with each other. An offset is four times an element's
// position in a tile: the byte offset of its key.
#pragma once

#include <cstdint>

#include "../arg_min_max/tiling.h"

namespace ascend_reduce {

constexpr uint32_t kSortLanes = 32;  // Sort32 orders this many keys at a time
constexpr uint32_t kMergeWays = 4;   // MrgSort merges this many lists
constexpr uint32_t kMaxMergeList = 4095;
constexpr uint32_t kGroupLanes = 8;                // the keys of one block form a group
constexpr uint32_t kMaxGroupsKept = 248;           // with more, a line of candidates is too long for a repeat stride
constexpr uint32_t kMostOnTrial = kMaxGroupsKept;  // among more winners, two coarse keys are too likely to tie
constexpr uint32_t kSampleBurstBytes = 128;
constexpr uint32_t kTallyBytes = 8;                       // what a task of a sieve tells the others
constexpr uint32_t kPoolGranule = 16;                     // a block of the narrowest elements that a pool holds
constexpr uint64_t kMaxNarrowLength = uint64_t{1} << 31;  // longer lines need 64-bit indices in the workspace

// The bytes of each buffer that one pass allocates; 0 for those that it does without.
struct TopKBuffers {
  uint32_t input;     // each of two slots, or in a merge the window
  uint32_t elements;  // input that had to be widened or rearranged
  uint32_t table;     // how to rearrange it
  uint32_t keys;      // all digits
  uint32_t maxima;    // the best key of each group, at every level
  uint32_t bits;      // the results of comparisons
  uint32_t work;      // sort records, and whatever does not outlive one step
  uint32_t order;     // the offsets of the winners
  uint32_t tags;      // what a sort carries beside each key
  uint32_t values;    // results on their way out
  uint32_t indices;
  uint32_t extra[4];  // the pass's own, as its constructor names them
};

// A tile of `depth` x `width` lines. With inner > 1 it arrives as [depth, length, width], its rows `stride` elements
// apart. It is then held in rows `pitch` elements apart: one for each line, or if `across`, one for each position.
struct TopKTile {
  uint32_t depth;
  uint32_t length;
  uint32_t width;
  uint32_t stride;
  uint32_t pitch;
  uint32_t across;
};

// A scan may guess its threshold from a sample of its segment.
struct TopKGuess {
  uint32_t sample;    // its elements; 0 for no guess
  uint32_t expected;  // the rank in the sample that the k-th of the segment should have
  uint32_t rank;      // the rank that gives the threshold
  uint32_t levels;
  uint32_t shortest;  // the least length of a segment for which those ranks hold
};

// The first pass finds the best of each segment of each line.
struct TopKSelectPass {
  uint32_t cores;
  uint32_t scans;   // 1 to scan segments against a threshold, 0 to select from whole tiles
  uint32_t levels;  // how often groups are ranked by their best keys, instead of sorting all
  uint32_t head;    // in a scan: the elements that give the first threshold
  uint32_t pool;    // in a scan: the candidates that fit
  uint32_t batch;   // in a scan: the groups that are examined at a time
  TopKGuess guess;
  TopKTile tile;
  TopKBuffers buffers;
};

// The second pass joins the segments' sorted runs.
struct TopKMergePass {
  uint32_t window;   // the elements that the buffer holds
  uint32_t reach;    // the ranks that one window is sure to cover; 0 if it holds all runs of a line at once
  uint32_t samples;  // taken from each run to find where a window ends
  uint32_t levels;
  TopKBuffers buffers;
};

// Before those two, a sieve may try to shorten the rows so far that they need neither.
struct TopKSievePass {
  uint32_t capacity;  // the candidates of a row that fit the workspace; 0 for no sieve
  uint32_t segment;   // the elements of a row that one task sifts
  uint32_t region;    // and the candidates that it has room for
  TopKSelectPass sift;
  TopKMergePass merge;
};

// Columns too long for a tile become rows in the workspace, and their results become columns again.
struct TopKTurnPass {
  TopKTile tile;
  TopKBuffers buffers;
};

struct TopKTiling {
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint64_t k;
  uint64_t segment;  // at most this many elements of a line go to one task
  // All passes finish this many lines before the next round starts, which bounds the workspace.
  uint64_t roundOuter;
  uint64_t roundInner;
  uint64_t stretch;  // and a round turns this much of its lines at a time: whole segments, or all
  // Where the parts of the workspace start. The turned input is first.
  uint64_t turnedValues;
  uint64_t turnedIndices;
  uint64_t runValues[2];
  uint64_t runIndices[2];
  uint64_t tallies;
  uint32_t getMax;
  uint32_t turns;  // 1 if the three turns below take place
  TopKSelectPass select;
  TopKMergePass merge;
  TopKSievePass sieve;
  TopKTurnPass turnInput;
  TopKTurnPass turnValues;
  TopKTurnPass turnIndices;
};

// One struct serves all tiling keys, and each key reads one member. With a struct for each key, CANN's build for a
// static shape would compile the other keys' branches against the wrong one.
struct ArgTopKTiling {
  TopKTiling selection;
  ArgTiling search;  // for a k of 1
};

}  // namespace ascend_reduce
