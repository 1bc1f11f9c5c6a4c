// Arithmetic for tiling code. As in CANN, a divisor of 0 is no error.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

namespace Ops::Base {

template <class T>
std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <class T>
std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T value, T divisor) {
  return divisor == 0 ? value : (value / divisor) + (value % divisor != 0 && (value > 0) == (divisor > 0) ? 1 : 0);
}

template <class T>
std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T unit) {
  return FloorDiv(value, unit) * unit;
}

template <class T>
std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T unit) {
  return CeilDiv(value, unit) * unit;
}

template <class T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T a, T b) {
  return a == b || (a < b ? b - a : a - b) <= std::numeric_limits<T>::epsilon();
}

// The largest power of two that is not above the value, or 1 for 0.
inline uint64_t LastPow2(uint64_t value) { return uint64_t{1} << (63 - __builtin_clzll(value | 1)); }

struct SplitResult {
  int32_t splitCount = 0;
  int64_t splitFactor = 0;      // the length of each part but the last
  int64_t splitTailFactor = 0;  // the length of the last part
};

inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& result) {
  if (length <= 0 || parts <= 0) return false;
  const int64_t each = CeilDiv<int64_t>(length, parts);
  result = {static_cast<int32_t>(CeilDiv(length, each)), each, ((length - 1) % each) + 1};
  return true;
}

inline bool SplitIntoEqualByFactor(int64_t length, int32_t each, SplitResult& result) {
  if (length <= 0 || each <= 0) return false;
  result = {static_cast<int32_t>(CeilDiv<int64_t>(length, each)), length > each ? each : 0, ((length - 1) % each) + 1};
  return true;
}

}  // namespace Ops::Base
