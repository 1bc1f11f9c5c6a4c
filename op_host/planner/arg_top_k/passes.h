// Sizes each of the top-k kernel's passes for the buffer, and says roughly how long it would take.
#pragma once

#include <limits>

#include "ranking.h"

namespace ascend_reduce {
namespace top_k {

// The part of a problem that one round works on.
struct Task {
  KeyLayout keys;
  uint64_t indexBytes;  // the widest that any pass writes
  uint64_t outer;
  uint64_t length;
  uint64_t inner;
  uint64_t k;
  Chip chip;
};

constexpr double kImpossible = std::numeric_limits<double>::infinity();

template <class Pass>
struct Costed {
  Pass pass{};
  double cycles = kImpossible;  // stays so if the pass does not fit

  void Consider(const Pass& other, double otherCycles) {
    if (otherCycles >= cycles) return;
    pass = other;
    cycles = otherCycles;
  }
};

constexpr uint64_t kOffsetBytes = sizeof(int32_t);
constexpr uint64_t kMaxTileLanes = 16384;
constexpr uint64_t kTileUnit = uint64_t{kSortLanes} * kGroupLanes;  // of the tiles that are sifted

inline double Real(uint64_t count) { return static_cast<double>(count); }
inline uint32_t Small(uint64_t count) { return static_cast<uint32_t>(count); }

// The largest count up to `limit` that fits, or 0, where any smaller count fits too.
template <class Fits>
uint64_t Largest(uint64_t limit, const Fits& fits) {
  if (limit == 0 || fits(limit)) return limit;
  uint64_t low = 0;
  while (limit - low > 1) {
    const uint64_t middle = (low + limit) / 2;
    (fits(middle) ? low : limit) = middle;
  }
  return low;
}

// One core's time for `bursts` bursts of `bytes`, while `cores` cores share the memory.
inline double CopyCycles(uint64_t bursts, uint64_t bytes, uint64_t cores) {
  const double rate = std::min(tuning::kCoreBytesPerCycle, tuning::kChipBytesPerCycle / Real(cores));
  return Real(bursts) * std::max(tuning::kBurstCycles, Real(bytes) / rate);
}

// The first cores start first and get the larger shares, so only those that have the most tasks count.
inline double SpreadCycles(uint64_t tasks, uint64_t cores, double taskCycles) {
  const uint64_t each = CeilDiv(tasks, cores);
  const double longest = tuning::kCoreStartCycles * Real(tasks - (each - 1) * cores) + Real(each) * taskCycles;
  return std::max(longest, tuning::kCoreStartCycles * Real(cores) + Real(each - 1) * taskCycles);
}

inline uint64_t WorkspaceLimit(const Chip& chip) {
  return uint64_t{chip.cores} * chip.ubBytes * tuning::kWorkspaceBuffers;
}

inline bool Fits(const Task& task, const TopKSelectPass& pass) {
  return TotalBytes(pass.buffers, 2) <= UsableUbBytes(task.chip);
}

// The first pass, over segments of at most `segment` elements; its cycles include starting its cores.
// Only rows can be cut into segments, or scanned.
Costed<TopKSelectPass> PlanTiles(const Task& task, uint64_t segment);
Costed<TopKSelectPass> PlanScan(const Task& task, uint64_t segment);

// What scans and sieves share: a pass that sifts tiles, `members` elements of their groups at a time; room to rank a
// sample; the rank in it that is all but sure to lie below the k-th; and the cycles of each step.
TopKSelectPass SiftingPass(const KeyLayout& keys, uint64_t tile, uint64_t members);
void ReserveSample(TopKBuffers& buffers, const KeyLayout& keys, const Ranking& sample);
uint64_t SafeRank(double expected);
double SampleLoadCycles(const KeyLayout& keys, uint64_t sample, uint64_t cores);
double SiftCycles(const KeyLayout& keys, uint64_t length, uint64_t tile);
double HitCycles(double length, double hits);

// All passes for whole rows, as long as the sieve holds.
Costed<TopKSievePass> PlanSieve(const Task& task);

// The longest segment, a multiple of 64, that a tile can sort.
uint64_t LongestSegment(const Task& task);

// The elements in all runs of one line.
uint64_t RunElements(const Task& task, uint64_t segment);
uint64_t RunIndexBytes(const Task& task);

// Joins the runs that such segments leave, on `cores` cores. Its cycles include every meeting of the cores.
Costed<TopKMergePass> PlanMerge(const Task& task, uint64_t segment, uint32_t cores);

// Merging four runs at a time, and its cycles with every meeting.
TopKMergePass WidestQuadPass(const Task& task);
double QuadCycles(const Task& task, const TopKMergePass& pass, uint64_t segment, uint32_t cores);

// Transposes [outer, length, width] elements of `bytes`. If `dense`, nothing lies between the rows.
Costed<TopKTurnPass> PlanTurn(const Chip& chip, uint64_t bytes, uint64_t outer, uint64_t length, uint64_t width,
                              bool dense);

}  // namespace top_k
}  // namespace ascend_reduce
