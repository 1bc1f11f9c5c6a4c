// Type traits and the small scalar helpers that kernels take from the library.
#pragma once

#include "ascendc/language.h"

namespace AscendC {

namespace Std {
using std::conditional;
using std::conditional_t;
using std::enable_if;
using std::enable_if_t;
using std::is_integral;
using std::is_integral_v;
using std::is_same;
using std::is_same_v;

template <class T, class U>
constexpr T min(T a, U b) {
  return b < a ? b : a;
}
template <class T, class U>
constexpr T max(T a, U b) {
  return a < b ? b : a;
}
}  // namespace Std

template <class T, class U>
using IsSameType = std::is_same<T, U>;
template <bool kCondition, class T, class U>
using Conditional = std::conditional<kCondition, T, U>;
template <class T>
using PrimT = T;

template <class T, class... Allowed>
constexpr bool SupportType() {
  return ascend_sim::kIsAny<T, Allowed...>;
}

constexpr uint32_t DivCeil(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint32_t Ceil(uint32_t value, uint32_t divisor) { return DivCeil(value, divisor); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t unit) { return DivCeil(value, unit) * unit; }
constexpr int32_t CeilDivision(int32_t value, int32_t divisor) {
  return divisor == 0 ? 0 : (value + divisor - 1) / divisor;
}

template <class T, class U = std::conditional_t<sizeof(T) == 2, uint16_t, uint64_t>>
U GetScalarBitcodeValue(T value) {
  return ascend_sim::FromBits<U>(ascend_sim::ToBits(value));
}

inline float ToFloat(const bfloat16_t& value) { return value; }
inline bfloat16_t ToBfloat16(const float& value) { return value; }
inline float Cast(const bfloat16_t& value) { return value; }
inline bfloat16_t Cast(const float& value) { return value; }

template <class From, class To, RoundMode mode>
To Cast(From value) {
  static_assert(std::is_same_v<From, float> && ascend_sim::kIsAny<To, half, int32_t>,
                "on an Atlas A2, a scalar Cast goes from float to half or int32_t");
  using ascend_sim::TypeOf;
  return ascend_sim::FromBits<To>(ascend_sim::Convert(TypeOf<To>(), TypeOf<From>(), ascend_sim::ToBits(value), mode));
}

template <class From, class To, RoundMode mode>
To ScalarCast(From value) {
  return Cast<From, To, mode>(value);
}

}  // namespace AscendC
