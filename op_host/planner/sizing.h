// How all planners choose the sizes of their tiles.
#pragma once

#include "../common/types.h"
#include "fields.h"

namespace ascend_reduce {

inline uint32_t ToU32(uint64_t value) { return static_cast<uint32_t>(value); }
inline double ToDouble(uint64_t value) { return static_cast<double>(value); }

// The size of the most even pieces that `total` can be cut into. Each is a multiple of `unit`, and at most `limit`,
// which is at least `unit`.
inline uint64_t EvenPiece(uint64_t total, uint64_t limit, uint64_t unit = 1) {
  return RoundUp(CeilDiv(total, CeilDiv(total, RoundDown(limit, unit))), unit);
}

// What a kernel may allocate. The vendor's Select uses the top of the unified buffer.
inline uint32_t UsableUbBytes(const Chip& chip) {
  constexpr uint32_t kLibraryBytes = 8192;
  return RoundDown(chip.ubBytes - kLibraryBytes, kBlockBytes);
}

template <class Pass>
bool Fits(const Chip& chip, const Pass& pass) {
  return BufferBytes(pass) <= UsableUbBytes(chip);
}

// A count from 1 to `limit` that `fits`, or 0 if it finds none. It is the largest if all smaller counts fit too.
template <class Predicate>
uint64_t Largest(uint64_t limit, const Predicate& fits) {
  if (limit == 0 || fits(limit)) return limit;
  uint64_t low = 0;
  while (limit - low > 1) {
    const uint64_t middle = (low + limit) / 2;
    (fits(middle) ? low : limit) = middle;
  }
  return low;
}

}  // namespace ascend_reduce
