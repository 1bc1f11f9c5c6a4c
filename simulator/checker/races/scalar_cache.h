// A core's cache for scalar access to global memory, which is coherent with nothing.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "checker/races/access_list.h"

namespace ascend_sim::checker {

// The whole cache lines that `bytes` lie in.
inline Range WholeCacheLines(Range bytes) {
  return {bytes.begin / kCacheLineBytes * kCacheLineBytes,
          (bytes.end + kCacheLineBytes - 1) / kCacheLineBytes * kCacheLineBytes};
}

// Two accesses between which a line should have been flushed.
struct CacheConflict {
  const char* headline;
  ReportedInstruction early;
  ReportedInstruction late;
  uint16_t allocation;
  Range bytes;
};

// The unkind reading: a line stays until it is flushed, and a changed line is written back whole.
class ScalarCache {
 public:
  bool Empty() const { return lines_.empty(); }
  void Clear() { lines_.clear(); }
  void Flush(uint64_t address) { lines_.erase(address / kCacheLineBytes); }
  // Returns a copy that has only the lines which this core has written.
  ScalarCache Changed() const;
  // The instruction that brought in the line that holds `address`.
  uint64_t LoadedAt(uint64_t address) const { return lines_.at(address / kCacheLineBytes).loadedAt; }

  // An access by this cache's core that goes through the cache.
  std::optional<CacheConflict> OnCachedAccess(const Access& access, uint32_t core);
  // An access by this or another core that goes past the cache.
  std::optional<CacheConflict> OnUncachedAccess(const Access& access, uint32_t accessor);

 private:
  struct Line {
    uint64_t loadedAt = 0;
    uint64_t changed = 0;  // one bit a byte
    uint64_t stale = 0;    // bytes that were written in memory since the line was loaded
    ReportedInstruction cacheWriter{};
    ReportedInstruction memoryWriter{};
  };

  std::map<uint64_t, Line> lines_;  // by address / kCacheLineBytes
};

}  // namespace ascend_sim::checker
