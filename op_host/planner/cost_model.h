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
constexpr double kCopyLatency = 350;  // This goes from issuing a copy to its first byte, with a cold cache.
constexpr double kCoreReadRate = 47;  // These three are bytes for each cycle.
constexpr double kCoreWriteRate = 67;
constexpr double kChipReadRate = 800;
constexpr double kCopyIssue = 21;            // No copy costs less.
constexpr double kBurst = 8.5;               // No burst of a copy costs less.
constexpr double kUnalignedSlowdown = 1.28;  // This applies to long bursts that do not start on a cache line.
constexpr uint32_t kSectorBytes = 128;       // A burst that is shorter than a cache line fetches whole sectors.
constexpr double kSyncAll = 3600;
constexpr double kExchange = kSyncAll + 800;  // This adds the way of partial results to global memory and back.

constexpr double kStep = 35;           // This is the latency of an instruction that waits for the one before.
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

// From the start of the first core to that of core number `cores`. The first four start together.
inline double Start(uint64_t cores) { return kCoreStart * ToDouble(ScalarMax(cores, 4U) - 4); }

// Until `cores` cores have done `tasks` equal tasks. The first cores start first, and get the larger shares.
inline double Spread(uint64_t tasks, uint64_t cores, double taskCycles) {
  const uint64_t most = CeilDiv(tasks, cores);
  return std::max(Start(tasks - (most - 1) * cores) + taskCycles, Start(cores)) + ToDouble(most - 1) * taskCycles;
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
    const double busiest = Start(cores) + OnOneCore(CeilDiv(tasks, cores));
    const double memory = kMemoryRamp + ToDouble(tasks) * loads * copy.fetchedBytes / kChipReadRate + vector + finish;
    return std::max(busiest, memory) + busiest / 16 + ToDouble(CeilDiv(tasks, cores)) * (loads * vector + finish) / 10;
  }
};

// What one core would need for `bytes` of input, at `vectorCycles` for each 256 of them. Copies and vector work
// overlap, so the slower of the two decides.
inline double Work(double bytes, double vectorCycles) {
  return bytes * std::max(1 / kCoreReadRate, vectorCycles / kRepeatBytes);
}

// The number of cores that finish `work` soonest, if it can be shared evenly. Small inputs start few.
inline uint32_t BestCores(const Chip& chip, double work) {
  return static_cast<uint32_t>(std::max(1.0, std::min(std::sqrt(work / kCoreStart) + 0.5, ToDouble(chip.cores))));
}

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
