#include "checker/geometry.h"

namespace ascend_sim::checker {
namespace {

// Modulo `period`, every byte of the region lies within this distance after its first.
uint64_t Width(const Region& region, uint64_t period) {
  if (region.dense) return region.end - region.address;
  const uint64_t down = region.pitch % period == 0 ? 0 : (region.rows - 1) * region.pitch;
  return down + (region.blockPitch % period == 0 ? std::min(region.rowBytes, kBlockBytes) : RowSpan(region));
}

bool ApartModulo(const Region& low, const Region& high, uint64_t period) {
  if (period == 0) return false;
  const uint64_t shift = (high.address - low.address) % period;
  return shift >= Width(low, period) && shift + Width(high, period) <= period;
}

}  // namespace

bool Interleaved(const Region& a, const Region& b) {
  const Region& low = a.address <= b.address ? a : b;
  const Region& high = a.address <= b.address ? b : a;
  const Region& strided = a.dense ? b : a;
  return ApartModulo(low, high, strided.pitch) ||
         (strided.blockPitch > kBlockBytes && ApartModulo(low, high, strided.blockPitch));
}

bool Fuse(Slice<Region> strips, Region& fused) {
  const Region& first = strips[0];
  if (first.masked || first.rowBytes != kBlockBytes || strips[1].address <= first.address) return false;
  const uint64_t step = strips[1].address - first.address;
  for (uint32_t i = 2; i < strips.size; ++i) {
    if (strips[i].address != first.address + (i * step)) return false;
  }
  fused = first;
  fused.end = strips[strips.size - 1].end;
  fused.rowBytes = fused.lastRowBytes = strips.size * kBlockBytes;
  fused.blockPitch = static_cast<uint32_t>(step);
  fused.dense =
      (first.dense && step <= first.end - first.address) || (step == kBlockBytes && first.pitch <= fused.rowBytes);
  return true;
}

}  // namespace ascend_sim::checker
