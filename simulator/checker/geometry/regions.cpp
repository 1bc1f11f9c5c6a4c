#include "checker/geometry/regions.h"

namespace ascend_sim::checker {
namespace {

// The usual cases need no division.
uint64_t Modulo(uint64_t value, uint64_t period) {
  if (value < period) return value;
  return value == period ? 0 : value % period;
}

// Returns a width w such that, modulo `period`, every byte of the region lies less than w bytes after its first byte.
[[gnu::always_inline]] inline uint64_t Width(const Region& region, uint64_t period) {
  if (region.dense) return region.end - region.address;
  const uint64_t down = Modulo(region.pitch, period) == 0 ? 0 : (region.rows - 1) * region.pitch;
  return down + (Modulo(region.blockPitch, period) == 0 ? std::min(region.rowBytes, kBlockBytes) : RowSpan(region));
}

bool ApartModulo(const Region& low, const Region& high, uint64_t period) {
  if (period == 0) return false;
  const uint64_t shift = Modulo(high.address - low.address, period);
  return shift >= Width(low, period) && shift + Width(high, period) <= period;
}

// If the `count` regions that `order` lists are evenly spaced, writes their union to `merged` and returns true.
bool MergeEvenlySpaced(Slice<Region> rows, const uint8_t* order, uint32_t count, Region& merged) {
  const Region& first = rows[order[0]];
  const Region& last = rows[order[count - 1]];
  const uint64_t step = rows[order[1]].address - first.address;
  if (last.address <= first.address || last.address != first.address + ((count - 1) * step)) return false;
  for (uint32_t i = 2; i + 1 < count; ++i) {
    if (rows[order[i]].address != first.address + (i * step)) return false;
  }
  merged = first;
  merged.end = last.end;
  merged.rowBytes = merged.lastRowBytes = count * kBlockBytes;
  merged.blockPitch = static_cast<uint32_t>(step);
  merged.dense =
      (first.dense && step <= first.end - first.address) || (step == kBlockBytes && first.pitch <= merged.rowBytes);
  return true;
}

}  // namespace

bool Interleaved(const Region& a, const Region& b) {
  const Region& low = a.address <= b.address ? a : b;
  const Region& high = a.address <= b.address ? b : a;
  const Region& strided = a.dense ? b : a;
  return ApartModulo(low, high, strided.pitch) ||
         (strided.blockPitch > kBlockBytes && ApartModulo(low, high, strided.blockPitch));
}

Slice<Region> MergeRowRegions(Slice<Region> rows, Region (&storage)[2]) {
  // A transpose lists its rows in order. For 32-bit elements, it may also interleave the two halves of the list, in
  // either direction.
  static constexpr uint8_t kOrders[][16] = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15},
                                            {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15},
                                            {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15}};
  if (rows[0].rowBytes != kBlockBytes) return rows;
  for (const auto& order : kOrders) {
    if (MergeEvenlySpaced(rows, order, 16, storage[0])) return {storage, 1};
  }
  for (const auto& order : kOrders) {
    if (MergeEvenlySpaced(rows, order, 8, storage[0]) && MergeEvenlySpaced(rows, order + 8, 8, storage[1]))
      return {storage, 2};
  }
  return rows;
}

}  // namespace ascend_sim::checker
