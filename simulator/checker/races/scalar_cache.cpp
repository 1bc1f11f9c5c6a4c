#include "checker/races/scalar_cache.h"

namespace ascend_sim::checker {
namespace {

constexpr const char* kClobbers = "a line of the scalar cache may be written back over newer data";

uint64_t BytesInLine(uint64_t line, Range bytes) {
  const Range part = bytes & Range{line * kLineBytes, (line + 1) * kLineBytes};
  uint64_t mask = 0;
  FillBits<true>(&mask, part.begin % kLineBytes, ((part.end - 1) % kLineBytes) + 1);
  return mask;
}

Range Span(uint64_t line, uint64_t mask) {
  return {(line * kLineBytes) + __builtin_ctzll(mask), ((line + 1) * kLineBytes) - __builtin_clzll(mask)};
}

}  // namespace

ScalarCache ScalarCache::Changed() const {
  ScalarCache changed;
  for (const auto& entry : lines_) {
    if (entry.second.changed != 0) changed.lines_.insert(changed.lines_.end(), entry);
  }
  return changed;
}

std::optional<CacheClash> ScalarCache::Through(const Access& access, uint32_t core) {
  const Range bytes = Hull(access.region);
  for (uint64_t index = bytes.begin / kLineBytes; index * kLineBytes < bytes.end; ++index) {
    auto& recent = recent_[access.region.allocation % recent_.size()];
    if (recent == nullptr || recent->first != index) recent = &*lines_.try_emplace(index, Line{access.number}).first;
    Line& line = recent->second;
    const uint64_t touched = BytesInLine(index, bytes);
    if (const uint64_t lost = access.write ? line.stale : line.stale & touched; lost != 0) {
      return CacheClash{access.write ? kClobbers : "a scalar read may get an old value from the core's cache",
                        line.overtaker, access.By(core), access.region.allocation, Span(index, lost)};
    }
    if (!access.write) continue;
    line.changed |= touched;
    line.changer = access.By(core);
  }
  return std::nullopt;
}

std::optional<CacheClash> ScalarCache::Past(const Access& access, uint32_t accessor) {
  std::optional<CacheClash> clash;
  const auto first = lines_.lower_bound(access.region.address / kLineBytes);
  if (first == lines_.end() || first->first * kLineBytes >= access.region.end) return clash;
  ForEachRun(access.region, [&](uint64_t address, uint64_t size) {
    const Range bytes = {address, address + size};
    for (auto at = lines_.lower_bound(address / kLineBytes); !clash && at != lines_.end(); ++at) {
      auto& [index, line] = *at;
      if (index * kLineBytes >= bytes.end) return;
      const uint64_t touched = BytesInLine(index, bytes);
      if (const uint64_t lost = access.write && line.changed != 0 ? touched : touched & line.changed; lost != 0) {
        clash = {access.write ? kClobbers : "a scalar write may still be in its core's cache when it is read",
                 line.changer, access.By(accessor), access.region.allocation, Span(index, lost)};
      } else if (access.write) {
        line.stale |= touched;
        line.overtaker = access.By(accessor);
      }
    }
  });
  return clash;
}

}  // namespace ascend_sim::checker
