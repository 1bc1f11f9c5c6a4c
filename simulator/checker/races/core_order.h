// The happens-before relation between cores, since the last SyncAll. It comes from global flags and cross-core flags.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "checker/races/pipe_order.h"

namespace ascend_sim::checker {

// How far one core knows another to have come.
struct Progress {
  uint32_t core = 0;
  uint64_t lastRelease = 0;  // the number of the instruction
  VectorClock clock;
};
using Knowledge = std::shared_ptr<const std::vector<Progress>>;  // sorted by core

// What a core passes on when it writes or sets a flag. The core that waits for the flag acquires it.
struct Release {
  Progress own;
  Knowledge others;
};

// One core's part of the relation. While cores are running, only that core changes it.
class CoreOrder {
 public:
  void Clear() { history_.clear(); }

  // `finished` is the work that the core has finished when its instruction `number` takes effect.
  Release MakeRelease(uint32_t core, uint64_t number, VectorClock finished) const {
    finished[Pipe::kS] = number;
    return {{core, number, finished}, Now()};
  }

  void Acquire(uint64_t number, const std::vector<const Release*>& releases);
  bool HasAcquired() const { return !history_.empty(); }
  bool Knows(const Release& release) const;

  // Returns what the core knew of `other` when it issued instruction `number`.
  Progress KnownAt(uint64_t number, uint32_t other) const;

 private:
  Knowledge Now() const { return history_.empty() ? nullptr : history_.back().second; }

  std::vector<std::pair<uint64_t, Knowledge>> history_;  // what the core knew after each of these instructions
};

}  // namespace ascend_sim::checker
