// The two 16-bit floating-point types, in plain C++ so that any compiler takes them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascend_sim/ops.h"

namespace ascend_sim {

// Converts one element as Cast does. The argument and the result are raw bits.
ASCEND_SIM_API uint64_t Convert(Type to, Type from, uint64_t bits, AscendC::RoundMode mode);

template <class T>
[[gnu::always_inline]] inline uint64_t ToBits(const T& value) {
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

// Converts constants at compile time, where Convert cannot be called. They must be finite and within the type's range.
template <Type kType>
struct SmallFloatConstant {
  static constexpr int kUnits = 1 << Info(kType).fractionBits;  // the steps between two powers of two
  static constexpr double kSmallest = kType == Type::kHalf ? 0x1p-24 : 0x1p-133;

  static constexpr uint16_t Bits(double value) {
    int skipped = 0;
    double units = __builtin_fabs(value) / kSmallest;
    while (units >= 2 * kUnits) {
      units /= 2;
      skipped += kUnits;
    }
    const int whole = static_cast<int>(units);
    const bool up = units - whole > 0.5 || (units - whole == 0.5 && whole % 2 != 0);
    return static_cast<uint16_t>((__builtin_copysign(1.0, value) < 0 ? 0x8000 : 0) + skipped + whole + (up ? 1 : 0));
  }

  static constexpr float Value(uint16_t bits) {
    int units = bits & 0x7FFF;
    double unit = bits == units ? kSmallest : -kSmallest;
    for (; units >= 2 * kUnits; units -= kUnits) unit *= 2;
    return static_cast<float>(units * unit);
  }
};

template <Type kType>
struct SmallFloat {
  uint16_t bits;

  SmallFloat() = default;
#ifdef ASCEND_SIM_CHECKED_POINTERS
  // g++ stores the result of a call in `*pointer = Call()` with no hook, unless the assignment is a function. A
  // template leaves the type trivially copyable.
  SmallFloat(const SmallFloat&) = default;
  SmallFloat& operator=(const SmallFloat&) = default;
  template <class = void>
  constexpr SmallFloat& operator=(SmallFloat&& other) noexcept {
    bits = other.bits;
    return *this;
  }
#endif

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  constexpr SmallFloat(Number value)  // NOLINT(google-explicit-constructor): implicit on the device too
      : bits(__builtin_is_constant_evaluated() && IsPlain(static_cast<double>(value))
                 ? SmallFloatConstant<kType>::Bits(static_cast<double>(value))
                 : static_cast<uint16_t>(Convert(kType, Type::kDouble, ToBits(static_cast<double>(value)),
                                                 AscendC::RoundMode::CAST_RINT))) {}

  constexpr operator float() const {  // NOLINT(google-explicit-constructor)
    if (__builtin_is_constant_evaluated() && (bits & 0x7FFF) < (kType == Type::kHalf ? 0x7C00 : 0x7F80))
      return SmallFloatConstant<kType>::Value(bits);
    return FromBits<float>(Convert(Type::kFloat, kType, bits, AscendC::RoundMode::CAST_NONE));
  }

 private:
  static constexpr bool IsPlain(double value) {
    return __builtin_fabs(value) <= (kType == Type::kHalf ? 65504 : 0x1.FEp127);
  }
};

using Half = SmallFloat<Type::kHalf>;
using Bfloat16 = SmallFloat<Type::kBfloat16>;

template <class T, class... Allowed>
constexpr bool kIsAny = (std::is_same_v<T, Allowed> || ...);

// Returns the type of this kind and size. There must be one.
constexpr Type FindType(TypeKind kind, uint32_t bytes) {
  int index = 0;
  while (kTypeInfo[index].kind != kind || kTypeInfo[index].bytes != bytes) ++index;
  return static_cast<Type>(index);
}

// Returns the type that instructions use for a C++ type. For bool that is kUint8.
template <class T>
[[gnu::always_inline]] constexpr Type TypeOf() {
  static_assert(std::is_arithmetic_v<T> || kIsAny<T, Half, Bfloat16>, "a tensor's elements must be numbers");
  if (std::is_same_v<T, Half>) return Type::kHalf;
  if (std::is_same_v<T, Bfloat16>) return Type::kBfloat16;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Type::kFloat : Type::kDouble;
  constexpr Type kInteger =
      FindType(std::is_signed_v<T> ? TypeKind::kSigned : TypeKind::kUnsigned, std::is_integral_v<T> ? sizeof(T) : 1);
  return kInteger;
}

}  // namespace ascend_sim
