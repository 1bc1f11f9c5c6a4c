// The flags of CrossCoreSetFlag and CrossCoreWaitFlag. A flag is set for a group of cores, which is all of them or a
// pair. A core's n-th wait for a flag ends when every core of the group has set that flag n times for the group.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "arch/instruction.h"
#include "checker/checker.h"
#include "state/registers.h"

namespace ascend_sim {

class CrossCoreFlags {
 public:
  static constexpr uint32_t kFlags = 16;
  static constexpr uint32_t kMaxCount = 15;  // Each flag has a counter of 4 bits.

  using Release = std::shared_ptr<const checker::Release>;  // null in an unchecked launch

  // A set whose wait has not come yet.
  struct OpenSet {
    CrossCoreMode mode;
    size_t ordinal;  // among the core's sets of this flag in this mode
    IssuePoint point;
  };

  // What one core has done with one flag. Only that core changes it.
  struct Flag {
    std::array<std::vector<Release>, 2> sets;  // by mode
    std::vector<OpenSet> open;                 // oldest first
  };

  explicit CrossCoreFlags(uint32_t blocks) : blocks_(blocks) {}

  bool Used() const { return !flags_.empty(); }
  Flag& Of(uint32_t block, uint32_t id) {
    std::call_once(allocated_, [&] { flags_.resize(blocks_); });
    return flags_[block][id];
  }

  // Collects the sets that the oldest open set of `block` waits for. Returns the first block that has not made its set,
  // if there is one. No core may be running.
  std::optional<uint32_t> Collect(uint32_t block, uint32_t id, std::vector<const checker::Release*>& releases) const {
    const OpenSet& own = flags_[block][id].open.front();
    const BlockGroup group = GroupOf(own.mode, block, blocks_);
    releases.clear();
    for (uint32_t other = group.first; other < group.end; ++other) {
      if (other >= blocks_) return other;
      const std::vector<Release>& sets = flags_[other][id].sets[static_cast<int>(own.mode)];
      if (own.ordinal >= sets.size()) return other;
      releases.push_back(sets[own.ordinal].get());
    }
    return std::nullopt;
  }

 private:
  uint32_t blocks_;
  std::once_flag allocated_;
  std::vector<std::array<Flag, kFlags>> flags_;
};

}  // namespace ascend_sim
