#include "checker/races/scalar_cache.h"

namespace ascend_sim::checker {
namespace {

constexpr const char* kOverwritesNewerData = "a line of the scalar cache may be written back over newer data";

uint64_t BytesInLine(uint64_t line, Range bytes) {
  const Range part = bytes & Range{line * kCacheLineBytes, (line + 1) * kCacheLineBytes};
  uint64_t mask = 0;
  FillBits<true>(&mask, part.begin % kCacheLineBytes, ((part.end - 1) % kCacheLineBytes) + 1);
  return mask;
}

Range Span(uint64_t line, uint64_t mask) {
  return {(line * kCacheLineBytes) + __builtin_ctzll(mask), ((line + 1) * kCacheLineBytes) - __builtin_clzll(mask)};
}

}  // namespace

ScalarCache ScalarCache::Changed() const {
  ScalarCache changed;
  for (const auto& entry : lines_) {
    if (entry.second.changed != 0) changed.lines_.insert(changed.lines_.end(), entry);
  }
  return changed;
}

std::optional<CacheConflict> ScalarCache::OnCachedAccess(const Access& access, uint32_t core) {
  const Range bytes = BoundsOf(access.region);
  for (uint64_t index = bytes.begin / kCacheLineBytes; index * kCacheLineBytes < bytes.end; ++index) {
    Line& line = lines_.try_emplace(index, Line{access.number}).first->second;
    const uint64_t touched = BytesInLine(index, bytes);
    if (const uint64_t lost = access.write ? line.stale : line.stale & touched; lost != 0) {
      return CacheConflict{
          access.write ? kOverwritesNewerData : "a scalar read may get an old value from the core's cache",
          line.memoryWriter, access.Reported(core), access.region.allocation, Span(index, lost)};
    }
    if (!access.write) continue;
    line.changed |= touched;
    line.cacheWriter = access.Reported(core);
  }
  return std::nullopt;
}

std::optional<CacheConflict> ScalarCache::OnUncachedAccess(const Access& access, uint32_t accessor,
                                                           const std::function<bool(uint64_t)>& isSafe) {
  std::optional<CacheConflict> conflict;
  const auto first = lines_.lower_bound(access.region.address / kCacheLineBytes);
  if (first == lines_.end() || first->first * kCacheLineBytes >= access.region.end) return conflict;
  ForEachRange(access.region, [&](uint64_t address, uint64_t size) {
    const Range bytes = {address, address + size};
    for (auto at = lines_.lower_bound(address / kCacheLineBytes); !conflict && at != lines_.end(); ++at) {
      auto& [index, line] = *at;
      if (index * kCacheLineBytes >= bytes.end) return;
      if (isSafe && isSafe(line.loadedAt)) continue;
      const uint64_t touched = BytesInLine(index, bytes);
      if (const uint64_t lost = access.write && line.changed != 0 ? touched : touched & line.changed; lost != 0) {
        conflict = {
            access.write ? kOverwritesNewerData : "a scalar write may still be in its core's cache when it is read",
            line.cacheWriter, access.Reported(accessor), access.region.allocation, Span(index, lost)};
      } else if (access.write) {
        line.stale |= touched;
        line.memoryWriter = access.Reported(accessor);
      }
    }
  });
  return conflict;
}

}  // namespace ascend_sim::checker
