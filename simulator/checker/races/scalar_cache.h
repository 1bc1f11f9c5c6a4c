// A core's cache for scalar access to global memory, which is coherent with nothing.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "checker/races/access_list.h"

namespace ascend_sim::checker {

constexpr uint64_t kLineBytes = 64;

// The whole cache lines that `bytes` lie in.
inline Range Lines(Range bytes) {
  return {bytes.begin / kLineBytes * kLineBytes, (bytes.end + kLineBytes - 1) / kLineBytes * kLineBytes};
}

// Two accesses between which a line should have been flushed.
struct CacheClash {
  const char* headline;
  Party early;
  Party late;
  uint16_t allocation;
  Range bytes;
};

// The unkind reading: a line stays until it is flushed, and a changed line is written back whole.
class ScalarCache {
 public:
  bool Empty() const { return lines_.empty(); }
  void Clear() {
    lines_.clear();
    recent_ = {};
  }
  void Flush(uint64_t address) {
    lines_.erase(address / kLineBytes);
    recent_ = {};
  }
  ScalarCache Changed() const;
  // The instruction that brought in the line that holds `address`.
  uint64_t LoadedAt(uint64_t address) const { return lines_.at(address / kLineBytes).loadedAt; }

  // An access by this cache's core that goes through the cache.
  std::optional<CacheClash> Through(const Access& access, uint32_t core);
  // An access by this or another core that goes past the cache.
  std::optional<CacheClash> Past(const Access& access, uint32_t accessor);

 private:
  struct Line {
    uint64_t loadedAt = 0;
    uint64_t changed = 0;  // one bit a byte
    uint64_t stale = 0;    // bytes that were written in memory since the line was loaded
    Party changer{};
    Party overtaker{};
  };

  std::map<uint64_t, Line> lines_;
  std::array<std::pair<const uint64_t, Line>*, 8> recent_ = {};  // the last line used, by allocation
};

}  // namespace ascend_sim::checker
