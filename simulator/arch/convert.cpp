// Converts one element between any two types, with exact rounding. It uses only integer arithmetic.
#include <algorithm>
#include <cstring>

#include "arch/region.h"
#include "ascend_sim/small_floats.h"

namespace ascend_sim {
namespace {

using AscendC::RoundMode;

// A value of any type. If it is finite, its absolute value is magnitude * 2^exponent.
struct Number {
  enum Kind : uint8_t { kFinite, kInfinite, kNan };

  Kind kind;
  bool negative;
  uint64_t magnitude;
  int exponent;
};

struct Format {
  int bits;
  int fraction;  // 0 for an integer
  bool isSigned;

  uint64_t Sign() const { return uint64_t{1} << (bits - 1); }
  uint64_t Infinity() const { return (Sign() - 1) >> fraction << fraction; }
  int LowestExponent() const { return 2 - (1 << (bits - fraction - 2)) - fraction; }
};

Format FormatOf(Type type) {
  const TypeInfo info = Info(type);
  return {8 * info.bytes, info.fractionBits, IsFloat(type) || IsSignedInteger(type)};
}

Number Decode(const Format& format, uint64_t bits) {
  const bool negative = format.isSigned && (bits & format.Sign()) != 0;
  if (format.fraction == 0)
    return {Number::kFinite, negative, (negative ? -bits : bits) & ((2 * format.Sign()) - 1), 0};
  const uint64_t rest = bits & (format.Sign() - 1);
  if (rest >= format.Infinity()) return {rest == format.Infinity() ? Number::kInfinite : Number::kNan, negative, 0, 0};
  const int steps = std::max(static_cast<int>(rest >> format.fraction) - 1, 0);
  return {Number::kFinite, negative, rest - (static_cast<uint64_t>(steps) << format.fraction),
          format.LowestExponent() + steps};
}

// Returns the absolute value in units of 2^exponent, rounded. The result must fit 64 bits.
uint64_t RoundedMagnitude(const Number& number, int exponent, RoundMode mode) {
  if (exponent <= number.exponent) return number.magnitude == 0 ? 0 : number.magnitude << (number.exponent - exponent);
  const int shift = std::min(exponent - number.exponent, 66);
  const auto whole = static_cast<uint64_t>(Mask{number.magnitude} >> shift);
  const Mask rest = number.magnitude & FirstLanes(shift);
  const Mask half = Mask{1} << (shift - 1);
  if (rest == 0) return whole;
  switch (mode) {
    case RoundMode::CAST_FLOOR:
      return whole + (number.negative ? 1 : 0);
    case RoundMode::CAST_CEIL:
      return whole + (number.negative ? 0 : 1);
    case RoundMode::CAST_ROUND:
      return whole + (rest >= half ? 1 : 0);
    case RoundMode::CAST_TRUNC:
      return whole;
    case RoundMode::CAST_ODD:
      return whole | 1;
    default:
      return whole + (rest > half || (rest == half && whole % 2 == 1) ? 1 : 0);
  }
}

int Width(const Number& number) { return number.magnitude == 0 ? 0 : 64 - __builtin_clzll(number.magnitude); }

// Saturates, and turns NaN into 0.
uint64_t EncodeInteger(const Format& format, const Number& number, RoundMode mode) {
  if (number.kind == Number::kNan || (number.negative && !format.isSigned)) return 0;
  const uint64_t all = (2 * format.Sign()) - 1;
  const uint64_t limit = format.isSigned ? format.Sign() - (number.negative ? 0 : 1) : all;
  const bool huge = number.kind == Number::kInfinite || Width(number) + number.exponent > 64;
  const uint64_t magnitude = huge ? limit : std::min(RoundedMagnitude(number, 0, mode), limit);
  return (number.negative ? -magnitude : magnitude) & all;
}

// Every NaN becomes the same NaN, because the documents do not promise that a sign or a payload is kept.
uint64_t EncodeFloat(const Format& format, const Number& number, RoundMode mode) {
  if (number.kind == Number::kNan) return format.Sign() - 1;
  const uint64_t sign = number.negative ? format.Sign() : 0;
  if (number.kind == Number::kInfinite) return sign | format.Infinity();
  if (number.magnitude == 0) return sign;
  const int exponent = std::max(Width(number) + number.exponent - format.fraction - 1, format.LowestExponent());
  const uint64_t rest = (static_cast<uint64_t>(exponent - format.LowestExponent()) << format.fraction) +
                        RoundedMagnitude(number, exponent, mode);
  if (rest < format.Infinity()) return sign | rest;
  const bool towardZero = mode == RoundMode::CAST_TRUNC || mode == RoundMode::CAST_ODD ||
                          mode == (number.negative ? RoundMode::CAST_CEIL : RoundMode::CAST_FLOOR);
  return sign | (format.Infinity() - (towardZero ? 1 : 0));
}

}  // namespace

uint64_t Convert(Type to, Type from, uint64_t bits, RoundMode mode) {
  const Format format = FormatOf(to);
  Number number = Decode(FormatOf(from), bits);
  if (format.fraction == 0) return EncodeInteger(format, number, mode);
  // A Cast from float to float rounds to a whole number.
  if (to == from && number.kind == Number::kFinite && number.exponent < 0) {
    const uint64_t whole = RoundedMagnitude(number, 0, mode);
    number = {Number::kFinite, number.negative && whole != 0, whole, 0};
  }
  return EncodeFloat(format, number, mode);
}

}  // namespace ascend_sim
