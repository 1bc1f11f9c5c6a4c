// The two 16-bit floating-point types, in plain C++ so that any compiler takes them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascend_sim/ops.h"

namespace ascend_sim {

// One element converted as Cast does it. Bits in, bits out.
ASCEND_SIM_API uint64_t Convert(Type to, Type from, uint64_t bits, AscendC::RoundMode mode);

template <class T>
uint64_t ToBits(const T& value) {
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <class T>
T FromBits(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

template <Type kType>
struct SmallFloat {
  uint16_t bits;

  SmallFloat() = default;

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  SmallFloat(Number value)  // NOLINT(google-explicit-constructor): implicit on the device too
      : bits(static_cast<uint16_t>(
            Convert(kType, Type::kDouble, ToBits(static_cast<double>(value)), AscendC::RoundMode::CAST_RINT))) {}

  operator float() const {  // NOLINT(google-explicit-constructor)
    return FromBits<float>(Convert(Type::kFloat, kType, bits, AscendC::RoundMode::CAST_NONE));
  }
};

using Half = SmallFloat<Type::kHalf>;
using Bfloat16 = SmallFloat<Type::kBfloat16>;

template <class T, class... Allowed>
constexpr bool kIsAny = (std::is_same_v<T, Allowed> || ...);

template <class T>
constexpr Type TypeOf() {
  static_assert(std::is_arithmetic_v<T> || kIsAny<T, Half, Bfloat16>, "a tensor's elements must be numbers");
  if (std::is_same_v<T, Half>) return Type::kHalf;
  if (std::is_same_v<T, Bfloat16>) return Type::kBfloat16;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::kFloat : Type::kDouble;
  return static_cast<Type>((2 * __builtin_ctz(sizeof(T))) + (std::is_signed_v<T> ? 0 : 1));
}

}  // namespace ascend_sim
