// Rounding for tiling code, on numbers that are not negative. As in CANN, a divisor of 0 is no error.
#pragma once

namespace Ops::Base {

template <class T>
T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <class T>
T CeilDiv(T value, T divisor) {
  return divisor == 0 ? value : (value / divisor) + (value % divisor != 0 ? 1 : 0);
}

template <class T>
T FloorAlign(T value, T unit) {
  return FloorDiv(value, unit) * unit;
}

template <class T>
T CeilAlign(T value, T unit) {
  return CeilDiv(value, unit) * unit;
}

}  // namespace Ops::Base
