// The rough costs by which all planners compare their candidates, in cycles of a vector core.
//
// This project has measured none of them on a device. The hardware's figures repeat those of the simulator's timing
// model, which cites their sources, and a test keeps the two in step. The planners' own thresholds stand beside their
// use, and were chosen by that model's estimates.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "sizing.h"

namespace ascend_reduce {
namespace cost {

constexpr double kLaunch = 2160;      // This is the time of an empty kernel.
constexpr double kCoreStart = 135;    // Each core starts so long after the one before.
constexpr double kColdStart = 292;    // With a cold cache, each core also delays all the others so long.
constexpr double kCopyLatency = 350;  // This goes from issuing a copy to its first byte, with a cold cache.
constexpr double kCoreReadRate = 47;  // These three are bytes for each cycle.
constexpr double kCoreWriteRate = 67;
constexpr double kChipReadRate = 800;
constexpr double kCopyIssue = 21;            // No copy costs less.
constexpr double kBurst = 8.5;               // No burst of a copy costs less.
constexpr double kPartialWrite = 113;        // No short burst that writes a part of a sector costs less.
constexpr double kUnalignedSlowdown = 1.28;  // This applies to long bursts that do not start on a cache line.
constexpr uint32_t kSectorBytes = 128;       // A burst that is shorter than a cache line fetches whole sectors.
constexpr double kSyncAll = 3600;
constexpr double kExchange = kSyncAll + 800;  // This adds the way of partial results to global memory and back.

constexpr double kStep = 35;           // This is the latency of an instruction that waits for the one before.
constexpr double kReduceStep = 66;     // This is the same for a reduction.
constexpr double kWholeReduce = 7;     // This is for each repeat.
constexpr double kGather = 12.0 / 64;  // This is for each lane.

constexpr double kImpossible = std::numeric_limits<double>::infinity();

inline double Steps(double count) { return count * kStep; }

// The steps of a tree that reduces `count` items to one.
inline double Halvings(uint64_t count) {
  double steps = 0;
  for (; count > 1; count = CeilDiv(count, 2U)) ++steps;
  return steps;
}

// One copy from global memory.
struct Copy {
  double fetchedBytes;
  double cycles;  // This is the time for one core that has the memory to itself.

  double CyclesAmong(uint64_t cores) const { return std::max(cycles, fetchedBytes * ToDouble(cores) / kChipReadRate); }
};

// The bursts start at multiples of `pitchBytes`. Each fetches all the sectors or cache lines that it touches.
inline Copy CopyOf(double bursts, uint64_t burstBytes, uint64_t pitchBytes) {
  const uint64_t unit = burstBytes < kLineBytes ? kSectorBytes : kLineBytes;
  const uint64_t alignment = LowestBit(pitchBytes | unit);
  const double fetched = bursts * ToDouble(RoundUp(burstBytes, alignment) + unit - alignment);
  const double slowdown = unit == kLineBytes && alignment < unit ? kUnalignedSlowdown : 1;
  return {fetched,
          std::max(bursts * kBurst, std::max(fetched, slowdown * bursts * ToDouble(burstBytes)) / kCoreReadRate)};
}

// The time for one core to write `bursts` that start at multiples of `pitchBytes`.
inline double Write(double bursts, uint64_t burstBytes, uint64_t pitchBytes) {
  const bool partial = burstBytes < kLineBytes && (burstBytes | pitchBytes) % kSectorBytes != 0;
  return std::max(bursts * (partial ? kPartialWrite : kBurst),
                  CopyOf(bursts, burstBytes, pitchBytes).fetchedBytes / kCoreWriteRate);
}

// The first four cores start together, and add nothing to the launch.
inline double LateCores(uint64_t cores) { return ToDouble(ScalarMax(cores, 4U) - 4); }

// What a launch of `cores` adds to that of one core, until the last of them starts.
inline double Start(uint64_t cores) { return (kColdStart + kCoreStart) * LateCores(cores); }

// Until `cores` cores have done `tasks` equal tasks. The first cores start first, and get the larger shares.
inline double Spread(uint64_t tasks, uint64_t cores, double taskCycles) {
  const uint64_t most = CeilDiv(tasks, cores);
  const double lastBusy = kColdStart * LateCores(cores) + kCoreStart * LateCores(tasks - (most - 1) * cores);
  return std::max(lastBusy + taskCycles, Start(cores)) + ToDouble(most - 1) * taskCycles;
}

// A task of a double-buffered pass.
struct Task {
  double loads;
  Copy copy;      // This is for each load,
  double vector;  // and so is this.
  double finish;  // This follows the last load.
  double stall;   // The next task's first load waits so long, if it cannot run ahead.

  double Arrival() const { return kCopyLatency + copy.cycles; }

  // For one core that does `tasks` of them. Its copies run up to two loads ahead of its vector work.
  double OnOneCore(uint64_t tasks) const {
    const double load = std::max({copy.cycles, vector, (Arrival() + vector) / 2});
    const double last = (loads - 1) * load + vector + finish;
    return Arrival() + last + ToDouble(tasks - 1) * std::max(loads * load + stall, last);
  }

  // The memory may limit the cores. Copies and vector work never overlap fully, which the two small terms allow for.
  double OnAllCores(uint64_t tasks, uint64_t cores) const {
    constexpr double kMemoryRamp = 860;  // This is lost until enough cores have started to keep the memory busy.
    const double busiest = OnOneCore(CeilDiv(tasks, cores));
    const double memory = kColdStart * LateCores(cores) + kMemoryRamp +
                          ToDouble(tasks) * loads * copy.fetchedBytes / kChipReadRate + vector + finish;
    return std::max(Start(cores) + busiest, memory) + busiest / 16 +
           ToDouble(CeilDiv(tasks, cores)) * (loads * vector + finish) / 10;
  }
};

// What one core would need for `bytes` of input, at `vectorCycles` for each 256 of them. Copies and vector work
// overlap, so the slower of the two decides.
inline double Work(double bytes, double vectorCycles) {
  return bytes * std::max(1 / kCoreReadRate, vectorCycles / kRepeatBytes);
}

// About the number of cores that finish `work` soonest, if it can be shared evenly. Small inputs start few. So do
// those whose `bytes` the memory cannot deliver any faster to more cores. The result is multiplied by `share`.
inline uint32_t BestCores(const Chip& chip, double work, double bytes = 0, double share = 1) {
  constexpr double kSpare = 1.2;  // No core copies all the time.
  const double enough = bytes > 0 ? kSpare * work * kChipReadRate / bytes : kImpossible;
  const double early = std::min(std::sqrt(work / kCoreStart), 4.0);
  const double paying = std::max(std::sqrt(work / (kColdStart + kCoreStart)), early);
  const double cores = std::min(std::min(paying, enough), ToDouble(chip.cores)) * share;
  return static_cast<uint32_t>(std::max(1.0, std::min(cores + 0.5, ToDouble(chip.cores))));
}

// Tasks come whole, and `work` is only a guess. So a planner compares the costs of its plans for these shares.
constexpr double kCoreShares[] = {1, 0.75, 1.3, 1.7};

}  // namespace cost

// Keeps the cheapest of the candidates that it is shown, and the earliest among equals.
template <class Candidate>
struct BestCandidate {
  Candidate value{};
  double cycles = cost::kImpossible;

  bool Exists() const { return cycles < cost::kImpossible; }

  void Consider(const Candidate& other, double otherCycles) {
    if (otherCycles >= cycles) return;
    value = other;
    cycles = otherCycles;
  }
};

}  // namespace ascend_reduce
