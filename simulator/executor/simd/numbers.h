// Compares and converts the chip's number types in the host's vectors.
#pragma once

#include "ascend_sim/small_floats.h"
#include "executor/simd/vector.h"

// NOLINTBEGIN(portability-simd-intrinsics)
namespace ascend_sim::ASCEND_SIM_SET {

// A vector holds elements of any type as signed integers of the same size.
template <class T>
using Bits = Vec<Int<sizeof(T)>>;

template <class T>
constexpr bool kIsFloat = kIsAny<T, Half, Bfloat16, float>;

// All bits except the sign. This is also the only NaN that instructions produce, because the documents do not promise
// that a sign or a payload is kept.
template <class T>
constexpr Int<sizeof(T)> kMagnitude = static_cast<Int<sizeof(T)>>((uint64_t{1} << ((8 * sizeof(T)) - 1)) - 1);

template <class T>
constexpr Int<sizeof(T)> kInfinity = static_cast<Int<sizeof(T)>>(sizeof(T) == 4            ? 0x7F800000
                                                                 : std::is_same_v<T, Half> ? 0x7C00
                                                                                           : 0x7F80);

template <class V>
ASCEND_SIM_INLINE V WrappingAdd(V a, V b) {
  return As<V>(As<UnsignedOf<V>>(a) + As<UnsignedOf<V>>(b));
}

// Returns the maximum or the minimum, where +0 is greater than -0. The result for a NaN depends on the host.
template <bool kMax>
ASCEND_SIM_INLINE Vec<float> NumberWinner(Vec<float> a, Vec<float> b) {
#ifdef __AVX512BW__
  return _mm512_range_ps(a, b, kMax ? 5 : 4);
// For equal operands, these return the second. Combining both orders gives the right zero.
#elif defined(__AVX2__)
  return kMax ? _mm256_and_ps(_mm256_max_ps(a, b), _mm256_max_ps(b, a))
              : _mm256_or_ps(_mm256_min_ps(a, b), _mm256_min_ps(b, a));
#elif defined(__x86_64__)
  return kMax ? _mm_and_ps(_mm_max_ps(a, b), _mm_max_ps(b, a)) : _mm_or_ps(_mm_min_ps(a, b), _mm_min_ps(b, a));
#else
  return kMax ? vmaxq_f32(a, b) : vminq_f32(a, b);
#endif
}

#ifndef __AVX512BW__
// Returns all ones in each lane where a or b is NaN.
ASCEND_SIM_INLINE Vec<int32_t> Unordered(Vec<float> a, Vec<float> b) {
#ifdef __AVX2__
  return As<Vec<int32_t>>(_mm256_cmp_ps(a, b, _CMP_UNORD_Q));
#elif defined(__x86_64__)
  return As<Vec<int32_t>>(_mm_cmpunord_ps(a, b));
#else
  const float32x4_t either = vmaxq_f32(a, b);
  return ~As<Vec<int32_t>>(vceqq_f32(either, either));
#endif
}
#endif

// Like NumberWinner, but the result is NaN if either operand is.
template <bool kMax>
ASCEND_SIM_INLINE Vec<float> FloatWinner(Vec<float> a, Vec<float> b) {
  const auto nan = Splat<Vec<float>>(kMagnitude<float>);
#ifdef __AVX512BW__
  return _mm512_mask_range_ps(nan, _mm512_cmp_ps_mask(a, b, _CMP_ORD_Q), a, b, kMax ? 5 : 4);
#else
  return Unordered(a, b) < 0 ? nan : NumberWinner<kMax>(a, b);
#endif
}

// Records whether any of the floats that it is given is NaN.
class FloatNanCheck {
 public:
#ifdef __AVX512BW__
  ASCEND_SIM_INLINE void Include(Bits<float> a, Bits<float> b) {
    seen_ = _kor_mask16(seen_, _mm512_cmp_ps_mask(As<__m512>(a), As<__m512>(b), _CMP_UNORD_Q));
  }
  ASCEND_SIM_INLINE bool FoundNan() const { return _kortestz_mask16_u8(seen_, seen_) == 0; }

 private:
  __mmask16 seen_ = 0;
#else
  ASCEND_SIM_INLINE void Include(Bits<float> a, Bits<float> b) {
    seen_ |= Unordered(As<Vec<float>>(a), As<Vec<float>>(b));
  }
  ASCEND_SIM_INLINE bool FoundNan() const { return CompareLanes<Test::kGreater>(Bits<float>{}, seen_) != 0; }

 private:
  Bits<float> seen_ = {};
#endif
};

// Computes Max or Min of T on integer keys. A float's key grows with its value, and -0 is below +0. The NaNs lie at
// both ends of that range. So the keys are shifted, and those at the losing end wrap around to the winning end:
//
//   after Mirror    -NaN  -inf ... -0  +0 ... +inf  +NaN
//   key for Max           -inf ... -0  +0 ... +inf  +NaN  -NaN
template <class T, bool kMax>
struct Order {
  using V = Bits<T>;
  static constexpr auto kNans = kMagnitude<T> - kInfinity<T>;
  static constexpr auto kIdentity = static_cast<LaneOf<V>>(kMax ? ~kMagnitude<T> : kMagnitude<T>);

  ASCEND_SIM_INLINE static V Best(V a, V b) {
    using Keys = std::conditional_t<std::is_unsigned_v<T>, UnsignedOf<V>, V>;
    return As<V>(kMax ? Greater(As<Keys>(a), As<Keys>(b)) : Lesser(As<Keys>(a), As<Keys>(b)));
  }

  ASCEND_SIM_INLINE static V Key(V bits) {
    if constexpr (!kIsFloat<T>) return bits;
    return WrappingAdd(Mirror(bits), Splat<V>(kMax ? -kNans : kNans));
  }

  ASCEND_SIM_INLINE static V Value(V key) {
    if constexpr (!kIsFloat<T>) return key;
    const V bits = Mirror(WrappingAdd(key, Splat<V>(kMax ? kNans : -kNans)));
    return (bits & kMagnitude<T>) > kInfinity<T> ? Splat<V>(kMagnitude<T>) : bits;
  }

  // Value(Best(Key(a), Key(b))), in fewer steps.
  ASCEND_SIM_INLINE static V Winner(V a, V b) {
    if constexpr (std::is_same_v<T, float>) {
      return As<V>(FloatWinner<kMax>(As<Vec<float>>(a), As<Vec<float>>(b)));
    } else if constexpr (std::is_same_v<T, Half>) {
      using U = UnsignedOf<V>;
      const V highest = Greater(a, b);                // the most positive, if either is positive
      const U deepest = Greater(As<U>(a), As<U>(b));  // the most negative, if either is negative
      const V number = kMax ? (highest < 0 ? As<V>(Lesser(As<U>(a), As<U>(b))) : highest)
                            : (As<V>(deepest) < 0 ? As<V>(deepest) : Lesser(a, b));
      return Greater(highest, As<V>(deepest) & kMagnitude<T>) > kInfinity<T> ? Splat<V>(kMagnitude<T>) : number;
    } else {
      return Best(a, b);
    }
  }

  ASCEND_SIM_INLINE static V Mirror(V bits) { return bits ^ ((bits >> ((8 * sizeof(T)) - 1)) & kMagnitude<T>); }
};

// Conversions work on as many lanes as a vector has floats.
constexpr int kFloatLanes = kWidth / 4;
using Floats = Vec<float>;
using Ints = Vec<int32_t>;
template <class T>
using Narrow = Vec<T, kFloatLanes>;

ASCEND_SIM_INLINE Floats OneNan(Floats value) {
  return value == value ? value : Splat<Floats>(kMagnitude<float>);  // NOLINT(misc-redundant-expression)
}

template <class V>
ASCEND_SIM_INLINE Ints Widen(V narrow) {
  using T = LaneOf<V>;
#ifdef __AVX512BW__
  if constexpr (std::is_same_v<T, int8_t>) return As<Ints>(_mm512_cvtepi8_epi32(As<__m128i>(narrow)));
  if constexpr (std::is_same_v<T, uint8_t>) return As<Ints>(_mm512_cvtepu8_epi32(As<__m128i>(narrow)));
  if constexpr (std::is_same_v<T, int16_t>) return As<Ints>(_mm512_cvtepi16_epi32(As<__m256i>(narrow)));
#elif defined(__AVX2__)
  if constexpr (std::is_same_v<T, int8_t>)
    return As<Ints>(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(As<int64_t>(narrow))));
  if constexpr (std::is_same_v<T, uint8_t>)
    return As<Ints>(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(As<int64_t>(narrow))));
  if constexpr (std::is_same_v<T, int16_t>) return As<Ints>(_mm256_cvtepi16_epi32(As<__m128i>(narrow)));
#endif
  if constexpr (sizeof(T) == 1) return __builtin_convertvector(__builtin_convertvector(narrow, Narrow<int16_t>), Ints);
  return __builtin_convertvector(narrow, Ints);
}

// Keeps the low bits of each lane.
template <class T>
ASCEND_SIM_INLINE Narrow<T> Truncate(Ints wide) {
#ifdef __AVX512BW__
  if constexpr (sizeof(T) == 1) return As<Narrow<T>>(_mm512_cvtepi32_epi8(As<__m512i>(wide)));
#endif
  if constexpr (sizeof(T) == 1) return __builtin_convertvector(Truncate<int16_t>(wide), Narrow<T>);
  return __builtin_convertvector(wide, Narrow<T>);
}

ASCEND_SIM_INLINE Floats FromHalves(Narrow<int16_t> halves) {
#ifdef __AVX512BW__
  return As<Floats>(_mm512_cvtph_ps(As<__m256i>(halves)));
#elif defined(__AVX2__)
  return As<Floats>(_mm256_cvtph_ps(As<__m128i>(halves)));
#elif defined(__aarch64__)
  return As<Floats>(vcvt_f32_f16(As<float16x4_t>(halves)));
#else
  const Ints bits = Widen(halves);
  const Ints rest = (bits & 0x7FFF) << 13;
  const Ints magnitude = rest >= (0x7C00 << 13) ? rest | 0x7F800000 : As<Ints>(As<Floats>(rest) * 0x1p112F);
  return As<Floats>(magnitude | (bits & INT32_MIN));
#endif
}

// Rounds to nearest, ties to even.
ASCEND_SIM_INLINE Narrow<int16_t> ToHalves(Floats floats) {
#ifdef __AVX512BW__
  return As<Narrow<int16_t>>(_mm512_cvtps_ph(As<__m512>(floats), 0));
#elif defined(__AVX2__)
  return As<Narrow<int16_t>>(_mm256_cvtps_ph(As<__m256>(floats), 0));
#elif defined(__aarch64__)
  return As<Narrow<int16_t>>(vcvt_f16_f32(As<float32x4_t>(floats)));
#else
  const Ints rest = As<Ints>(floats) & INT32_MAX;
  const Ints capped = Lesser(rest, Splat<Ints>(143 << 23));
  const Ints subnormal = As<Ints>(As<Floats>(capped) + 0.5F) - As<int32_t>(0.5F);
  const Ints normal = (capped - (112 << 23) + 0xFFF + (capped >> 13 & 1)) >> 13;
  const Ints magnitude = rest > 0x7F800000 ? Splat<Ints>(0x7FFF) : rest < (113 << 23) ? subnormal : normal;
  return Truncate<int16_t>(magnitude | (As<Ints>(floats) >> 16 & 0x8000));
#endif
}

// Applies a function of floats to two vectors of T, which is half or float, and rounds once. That is exact for the
// basic operations on halves, since a float has more than twice their precision.
template <class T, class Function>
ASCEND_SIM_INLINE Bits<T> AsFloats(Bits<T> a, Bits<T> b, Function function) {
  if constexpr (sizeof(T) == 4) {
    return As<Bits<T>>(OneNan(function(As<Floats>(a), As<Floats>(b))));
  } else {
    const auto half = [&](auto x, auto y) { return ToHalves(OneNan(function(FromHalves(x), FromHalves(y)))); };
    return Join<Bits<T>>(half(Part<0>(a), Part<0>(b)), half(Part<1>(a), Part<1>(b)));
  }
}

}  // namespace ascend_sim::ASCEND_SIM_SET
// NOLINTEND(portability-simd-intrinsics)
