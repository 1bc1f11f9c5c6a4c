// Cast on the host's vectors, for the common rounding modes. CastEach handles the others.
#include <algorithm>
#include <limits>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

using AscendC::RoundMode;

template <class T>
using Stored = Narrow<std::conditional_t<std::is_integral_v<T>, T, Int<sizeof(T)>>>;

template <class From>
ASCEND_SIM_INLINE Floats ToFloats(Stored<From> value) {
  if constexpr (std::is_same_v<From, Half>) {
    return FromHalves(value);
  } else if constexpr (std::is_same_v<From, Bfloat16>) {
    return As<Floats>(As<Vec<uint32_t>>(Widen(value)) << 16);
  } else if constexpr (std::is_same_v<From, float>) {
    return As<Floats>(value);
  } else {
    return __builtin_convertvector(Widen(value), Floats);
  }
}

// Saturates, and turns NaN into 0.
template <class To>
ASCEND_SIM_INLINE Ints ToIntegers(Floats value, RoundMode mode) {
  constexpr float kLowest = std::numeric_limits<To>::min();
  constexpr float kHighest = sizeof(To) == 4 ? 0x1.fffffep30F : std::numeric_limits<To>::max();
  const Floats number = value == value ? value : Floats{};  // NOLINT(misc-redundant-expression)
  Floats held = Lesser(Greater(number, Floats{} + kLowest), Floats{} + kHighest);
#ifdef __AVX512BW__  // NOLINTNEXTLINE(portability-simd-intrinsics)
  if (sizeof(To) < 4 && RoundsToNearestEven(mode)) return As<Ints>(_mm512_cvtps_epi32(held));
#endif
  // A float of 2^23 or more has no fraction. So adding 2^23 and subtracting it again rounds to the nearest integer.
  if (mode != RoundMode::CAST_TRUNC) {
    const Floats big = As<Floats>((As<Ints>(held) & INT32_MIN) | As<int32_t>(0x1p23F));
    Floats near = (As<Ints>(held) & INT32_MAX) < As<int32_t>(0x1p23F) ? held + big - big : held;
    if (mode == RoundMode::CAST_FLOOR) near = near > held ? near - 1 : near;
    if (mode == RoundMode::CAST_CEIL) near = near < held ? near + 1 : near;
    held = near;
  }
  const Ints whole = __builtin_convertvector(held, Ints);
  return sizeof(To) == 4 ? (number > kHighest ? Splat<Ints>(INT32_MAX) : whole) : whole;
}

template <class To, class From>
ASCEND_SIM_INLINE Stored<To> Convert(Stored<From> value, RoundMode mode) {
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    return Truncate<To>(Lesser(Greater(value, Splat<Ints>(INT16_MIN)), Splat<Ints>(INT16_MAX)));
  } else if constexpr (std::is_integral_v<To>) {
    return Truncate<To>(ToIntegers<To>(ToFloats<From>(value), mode));
  } else {
    const Floats exact = std::is_integral_v<From> ? ToFloats<From>(value) : OneNan(ToFloats<From>(value));
    if constexpr (std::is_same_v<To, Half>) {
      return ToHalves(exact);
    } else if constexpr (std::is_same_v<To, Bfloat16>) {
      const Ints bits = As<Ints>(exact);
      const Ints rounded = WrappingAdd(bits, (bits >> 16 & 1) + 0x7FFF);
      return Truncate<int16_t>((bits == INT32_MAX ? bits : rounded) >> 16);
    } else {
      return As<Ints>(exact);
    }
  }
}

// Applies `function` to the rows, using vectors `From` and `To` that have the same number of lanes.
template <class To, class From, int kCount, class Function>
ASCEND_SIM_INLINE void MapAcrossWidths(const Work& work, Function function) {
  WithVectors<To, kCount>(work, Contiguous(work.dst, work.src[0]), [&](const auto vectors) {
    CursorFor<decltype(vectors)> dst(work.dst);
    CursorFor<decltype(vectors)> src(work.src[0]);
    for (uint32_t rows = work.rows; rows != 0; --rows, dst.Next(), src.Next()) {
      vectors.ForEach(
          [&](int index, uint64_t lanes) { dst.Write(index, lanes, function(src.template Read<From>(index, lanes))); });
    }
  });
}

template <class To, class From>
void Cast(const Work& work) {
  const auto mode = static_cast<RoundMode>(work.mode);
  if (std::is_integral_v<To> ? mode == RoundMode::CAST_ROUND : !RoundsToNearestEven(mode))
    return CastEach(work, TypeOf<To>(), TypeOf<From>());
  constexpr int kCount = kRepeatBytes / std::max(sizeof(To), sizeof(From)) / kFloatLanes;
  MapAcrossWidths<Stored<To>, Stored<From>, kCount>(work, [=](auto value) { return Convert<To, From>(value, mode); });
}

#ifdef __AVX512BW__  // NOLINTBEGIN(portability-simd-intrinsics)
// Converts 64 elements at a time by table lookup. One table has the low byte of each half, and another has the high
// byte.
template <class From>
void BytesToHalves(const Work& work) {
  using Bytes = Vec<int8_t>;
  struct Tables {
    Bytes part[2][4];  // [which byte of the half][which quarter of the elements]
    // The unpack instructions interleave within 16 bytes. This permutation makes their output come out in order.
    Bytes spread;
  };
  static const Tables kTables = [] {
    Tables tables{};
    for (int value = 0; value < 256; ++value) {
      const uint64_t bits = ascend_sim::Convert(Type::kHalf, TypeOf<From>(), value, RoundMode::CAST_NONE);
      for (int byte = 0; byte < 2; ++byte)
        tables.part[byte][value / 64][value % 64] = static_cast<int8_t>(bits >> (8 * byte));
      if (value < 64) tables.spread[value] = static_cast<int8_t>((value / 16 * 8) + (value / 8 % 2 * 32) + (value % 8));
    }
    return tables;
  }();
  if (!work.shortcuts || work.mask != ~Mask{0} || !Contiguous(work.dst, work.src[0])) return Cast<Half, From>(work);
  const Tables tables = kTables;
  Cursor<true> dst(work.dst);
  Cursor<true> src(work.src[0]);
  for (uint32_t rows = work.rows; rows != 0; --rows, dst.Next(), src.Next()) {
#pragma GCC unroll 2
    for (int index = 0; index < 2; ++index) {
      const __m512i at = _mm512_permutexvar_epi8(As<__m512i>(tables.spread), As<__m512i>(src.Read<Bytes>(index, 0)));
      const auto look = [&](const Bytes(&part)[4]) {
        return _mm512_mask_blend_epi8(_mm512_movepi8_mask(at),
                                      _mm512_permutex2var_epi8(As<__m512i>(part[0]), at, As<__m512i>(part[1])),
                                      _mm512_permutex2var_epi8(As<__m512i>(part[2]), at, As<__m512i>(part[3])));
      };
      const __m512i low = look(tables.part[0]);
      const __m512i high = look(tables.part[1]);
      Store(dst.Row() + (ptrdiff_t{index} * 2 * kWidth), _mm512_unpacklo_epi8(low, high));
      Store(dst.Row() + (ptrdiff_t{index} * 2 * kWidth) + kWidth, _mm512_unpackhi_epi8(low, high));
    }
  }
}
#else  // NOLINTEND(portability-simd-intrinsics)
template <class From>
void BytesToHalves(const Work& work) {
  Cast<Half, From>(work);
}
#endif

using Longs = Vec<int64_t>;

// Converts integers to float. For a directed rounding mode, it rounds to nearest first, and moves to the neighbouring
// float if that went in the wrong direction.
template <class From>
void ToFloat(const Work& work) {
  using Wide = Vec<From>;
  using Result = Vec<int32_t, kLanesOf<Wide>>;
  using Real = Vec<float, kLanesOf<Wide>>;
  const auto mode = static_cast<RoundMode>(work.mode);
  if (mode == RoundMode::CAST_ROUND) return CastEach(work, Type::kFloat, TypeOf<From>());
#ifdef __AVX512BW__  // NOLINTBEGIN(portability-simd-intrinsics)
  if (mode == RoundMode::CAST_FLOOR) {
    return MapAcrossWidths<Result, Wide, kVectors>(work, [](Wide value) {
      constexpr int kDown = _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC;
      if constexpr (sizeof(From) == 4) {
        return As<Result>(_mm512_cvt_roundepi32_ps(As<__m512i>(value), kDown));
      } else {
        return As<Result>(_mm512_cvt_roundepi64_ps(As<__m512i>(value), kDown));
      }
    });
  }
#endif  // NOLINTEND(portability-simd-intrinsics)
  if (RoundsToNearestEven(mode)) {
    return MapAcrossWidths<Result, Wide, kVectors>(
        work, [](Wide value) { return As<Result>(__builtin_convertvector(value, Real)); });
  }
  MapAcrossWidths<Result, Wide, kVectors>(work, [=](Wide value) {
    constexpr float kBeyond = -static_cast<float>(std::numeric_limits<From>::min());
    const Real near = __builtin_convertvector(value, Real);
    const auto bits = As<Result>(near);
    const Result overflows = near >= kBeyond;
    const Wide back = __builtin_convertvector(overflows != 0 ? Real{} : near, Wide);
    const Result above = __builtin_convertvector(back > value, Result) | overflows;
    const Result below = __builtin_convertvector(back < value, Result) & ~overflows;
    const Result negative = bits >> 31;
    const Result lower = mode == RoundMode::CAST_FLOOR  ? ~Result{}
                         : mode == RoundMode::CAST_CEIL ? Result{}
                                                        : ~negative;
    return bits + ((((below & ~lower & 1) | (above & lower)) ^ negative) - negative);
  });
}

// A float of 2^23 or more is already an integer. Like every Cast to an integer, this saturates and turns NaN into 0.
void FloatToInt64(const Work& work) {
  using Real = Vec<float, kLanesOf<Longs>>;
  using Reals = Vec<double>;
  if (static_cast<RoundMode>(work.mode) != RoundMode::CAST_RINT) return CastEach(work, Type::kInt64, Type::kFloat);
  MapAcrossWidths<Longs, HalfOf<Ints>, kVectors>(work, [](HalfOf<Ints> bits) {
    const Real big = As<Real>((bits & INT32_MIN) | As<int32_t>(0x1p23F));
    const Real near = (bits & INT32_MAX) < As<int32_t>(0x1p23F) ? As<Real>(bits) + big - big : As<Real>(bits);
    const Reals whole = __builtin_convertvector(near, Reals);
    const Longs inside = __builtin_convertvector(whole > -0x1p63 && whole < 0x1p63 ? whole : Reals{}, Longs);
    return whole >= 0x1p63 ? Splat<Longs>(INT64_MAX) : whole <= -0x1p63 ? Splat<Longs>(INT64_MIN) : inside;
  });
}

void ToInt64(const Work& work) {
  MapAcrossWidths<Longs, HalfOf<Ints>, kVectors>(work,
                                                 [](auto value) { return __builtin_convertvector(value, Longs); });
}

void FromInt64(const Work& work) {
  MapAcrossWidths<HalfOf<Ints>, Longs, kVectors>(work, [](auto value) {
    return __builtin_convertvector(Lesser(Greater(value, Splat<Longs>(INT32_MIN)), Splat<Longs>(INT32_MAX)),
                                   HalfOf<Ints>);
  });
}

Routine& Entry(Routines& routines, Type to, Type from) {
  return routines.casts[static_cast<int>(to)][static_cast<int>(from)];
}

template <class From, class... To>
void AddFrom(Routines& routines) {
  ((Entry(routines, TypeOf<To>(), TypeOf<From>()) = Cast<To, From>), ...);
}

}  // namespace

void AddCasts(Routines& routines) {
  Entry(routines, Type::kHalf, Type::kInt8) = BytesToHalves<int8_t>;
  Entry(routines, Type::kHalf, Type::kUint8) = BytesToHalves<uint8_t>;
  AddFrom<int16_t, Half, float>(routines);
  AddFrom<int32_t, int16_t>(routines);
  AddFrom<Half, float, int8_t, uint8_t, int16_t, int32_t>(routines);
  AddFrom<Bfloat16, float>(routines);
  AddFrom<float, Half, Bfloat16, int16_t, int32_t>(routines);
  Entry(routines, Type::kFloat, Type::kInt32) = ToFloat<int32_t>;
  Entry(routines, Type::kFloat, Type::kInt64) = ToFloat<int64_t>;
  Entry(routines, Type::kInt64, Type::kFloat) = FloatToInt64;
  Entry(routines, Type::kInt64, Type::kInt32) = ToInt64;
  Entry(routines, Type::kInt32, Type::kInt64) = FromInt64;
}

}  // namespace ascend_sim::ASCEND_SIM_SET
