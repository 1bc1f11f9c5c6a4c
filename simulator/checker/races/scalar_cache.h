// Models the cache through which a core's GetValue and SetValue reach global memory. The hardware does not keep it
// coherent with anything.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "checker/races/access_list.h"

namespace ascend_sim::checker {

// Returns the whole cache lines that contain `bytes`.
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

// The model is pessimistic. A cache line stays until it is flushed, and a line that was written is written back whole.
class ScalarCache {
 public:
  bool Empty() const { return lines_.empty(); }
  void Clear() { lines_.clear(); }
  void Flush(uint64_t address) { lines_.erase(address / kCacheLineBytes); }
  // Returns a copy that has only the lines which this core has written.
  ScalarCache Changed() const;
  // Returns the number of the instruction that loaded the cache line of `address`.
  uint64_t LoadedAt(uint64_t address) const { return lines_.at(address / kCacheLineBytes).loadedAt; }

  // Records an access of this cache's core that goes through the cache.
  std::optional<CacheConflict> OnCachedAccess(const Access& access, uint32_t core);
  // Records an access of any core that does not go through this cache. If `isSafe` is given, it gets the number of the
  // instruction that loaded a line, and says whether to skip that line.
  std::optional<CacheConflict> OnUncachedAccess(const Access& access, uint32_t accessor,
                                                const std::function<bool(uint64_t)>& isSafe = {});

 private:
  struct Line {
    uint64_t loadedAt = 0;
    uint64_t changed = 0;  // a bit for each byte that was written in the cache
    uint64_t stale = 0;    // bytes that were written in memory since the line was loaded
    ReportedInstruction cacheWriter{};
    ReportedInstruction memoryWriter{};
  };

  std::map<uint64_t, Line> lines_;  // by address / kCacheLineBytes
};

}  // namespace ascend_sim::checker
