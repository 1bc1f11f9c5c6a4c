// Cuts and bands, in which the search for a row's threshold is written.
#pragma once

#include "../common/order.h"
#include "../common/tile/fill.h"
#include "../common/tile/masks.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_p {

__aicore__ inline float Infinity() { return FloatFromBits(kInfinityBits); }

// A place in the order of floats, just below or just above a value. So equal elements are always on the same side.
// NaN is above every cut.
struct Cut {
  float value;
  bool includes;  // Elements that equal the value are above the cut.

  __aicore__ bool operator==(const Cut& other) const { return value == other.value && includes == other.includes; }
  __aicore__ bool Passes(float element) const { return includes ? element >= value : element > value; }
  __aicore__ bool IsBelow(const Cut& other) const {
    return value < other.value || (value == other.value && includes && !other.includes);
  }
};

__aicore__ inline Cut Below(float value) { return {value, true}; }
__aicore__ inline Cut Above(float value) { return {value, false}; }
__aicore__ inline Cut BelowAll() { return Below(-Infinity()); }
__aicore__ inline Cut BelowFinite() { return Above(-Infinity()); }
__aicore__ inline Cut AboveFinite() { return Below(Infinity()); }

// The elements that are above `low`, but not above `high`.
struct Band {
  Cut low;
  Cut high;

  __aicore__ bool operator==(const Band& other) const { return low == other.low && high == other.high; }
  __aicore__ bool HasOneValue() const { return low.value == high.value; }
};

// Neither of these two marks NaN. Sync: no barrier follows them.
__aicore__ inline void MarkAbove(const Bytes& mask, const Floats& lanes, Cut cut, uint32_t count) {
  CompareLanes(mask, lanes, MaxOrder().Better(cut.includes), cut.value, count);
}
__aicore__ inline void MarkBelow(const Bytes& mask, const Floats& lanes, Cut cut, uint32_t count) {
  CompareLanes(mask, lanes, MinOrder().Better(!cut.includes), cut.value, count);
}

// Fills lanes with -inf from `count` to the next multiple of `unit`, and returns that multiple. Such padding has no
// mass, is in no band, and is sorted last.
__aicore__ inline uint32_t PadTo(uint32_t unit, const Floats& lanes, uint32_t count) {
  const uint32_t padded = RoundUp(count, unit);
  if (padded == count) return count;
  FillLanes({As<int32_t>(lanes), 0}, 1, count, padded, MaxOrder().Identity<float>());
  PipeBarrier<PIPE_V>();
  return padded;
}

// dst = exp(src - reference).
__aicore__ inline void ToMasses(const Floats& dst, const Floats& src, float reference, uint32_t count) {
  if (reference != 0) {
    Adds(dst, src, -reference, count);
    PipeBarrier<PIPE_V>();
  }
  Exp(dst, reference != 0 ? dst : src, count);
  PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel::top_p
