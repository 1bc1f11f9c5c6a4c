// The mathematical functions of two operands.
#pragma once

#include "ascendc/compound.h"
#include "ascendc/high_level/math.h"
#include "ascendc/reduce_all.h"

namespace AscendC {
namespace detail::formula {

ASCEND_SIM_FORMULA_2(Fmod) { y.Sub(a, y.Round(y.Div(a, b), RoundMode::CAST_TRUNC).Mul(b)); }
ASCEND_SIM_FORMULA_2(Xor) { y.Or(a, b).And(t[0].And(a, b).Not()); }

// exp(b ln |a|), with the special cases of C's pow. The cases are masks, in which a lane is all ones or all zeros.
// As in CANN, the sign of `a` is read after y is written. So in place, a negative base counts as positive.
ASCEND_SIM_FORMULA_2(RealPower) {
  y.Abs(a).Ln();
  t[0].Abs(y).IntMin(t[1].Abs(b)).NonzeroMask();
  y.Mul(b).And(t[0]).Exp();  // If either factor is 0, the result is 1, whatever the other is.

  const Vec<T> exponent = t[0].Mins(b, 0x1p25).Maxs(-0x1p25);  // All larger floats are even.
  const Vec<T> isFraction = t[1].Round(exponent, RoundMode::CAST_RINT).Sub(exponent).Abs().NonzeroMask();
  y.Or(t[2].ToInt(exponent).IntShiftLeft(31).And(a).And(t[3].Not(isFraction)));

  const Vec<T> isFinite = t[2].Abs(a).IntAdds(-kInfinityBits<T>).SignMask();
  y.Or(Signum(t[3], a, t[0]).SignMask().And(isFinite).And(isFraction));  // All ones is NaN.
}

// Squares and multiplies until no exponent has a bit left. A negative exponent gives 0, unless the base is 1 or -1.
ASCEND_SIM_FORMULA_2(WholePower) {
  const Vec<T> isNegative = t[0].SignMask(b);
  const Vec<T> left = t[1].Muls(isNegative, 2).Adds(1).Mul(b);
  const Vec<T> square = t[2].Mins(a, 2).Maxs(-2);
  square.Mul(t[3].IntShiftLeft(square, 31).SignMask().Muls(-1)).And(isNegative);
  square.Or(t[3].Not(isNegative).And(a));
  y.Fill(1);
  const Vec<float> total{t[4].template As<float>(), y.count, y.site};
  do {
    y.Mul(t[3].IntShiftLeft(left, 31).SignMask().And(t[4].Adds(square, -1)).Adds(1));
    square.Mul(square);
    total.Convert(left.IntShiftRight(1).Maxs(0).tensor);
    AscendC::ReduceSum(total.tensor, total.tensor, total.tensor, y.count, y.site);
  } while (ReadResult(total.tensor, y.site) != 0);
}

}  // namespace detail::formula

ASCEND_SIM_MAP_2(Fmod, 0, kIfWidened, half, float)
ASCEND_SIM_MAP_2(Xor, 1, kNo, int16_t, uint16_t)

ASCEND_SIM_ELEMENTWISE(Power,
                       (const LocalTensor<T>& dst, const detail::Input<typename LocalTensor<T>::PrimType>& base,
                        const detail::Input<typename LocalTensor<T>::PrimType>& exponent),
                       (dst, base, exponent), (base.isScalar ? exponent : base).tensor) {
  ASCEND_SIM_TYPES(Power, T, half, float, int32_t);
  if constexpr (std::is_integral_v<T>) {
    detail::Map<T, T>({"Power", 6, detail::InPlace::kNo}, dst, {base, exponent}, scratch, count, site,
                      detail::formula::WholePower<T>);
  } else {
    detail::Map<float, T>({"Power", 4, detail::InPlace::kOnFirstSource}, dst, {base, exponent}, scratch, count, site,
                          detail::formula::RealPower<float>);
  }
}

#define ASCEND_SIM_CLAMP(name, call)                                                                               \
  template <class T, bool isReuseSource = false>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, T limit, uint32_t count, ASCEND_SIM_SITE) {      \
    ASCEND_SIM_TYPE_SET(name, T, ASCEND_SIM_FLOATS);                                                               \
    call(dst, src, limit, count, site);                                                                            \
  }                                                                                                                \
  template <class T, bool isReuseSource = false>                                                                   \
  void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const detail::Scratch&, T limit, uint32_t count, \
            ASCEND_SIM_SITE) {                                                                                     \
    name(dst, src, limit, count, site);                                                                            \
  }
ASCEND_SIM_CLAMP(ClampMax, Mins)
ASCEND_SIM_CLAMP(ClampMin, Maxs)
#undef ASCEND_SIM_CLAMP

// Unlike the basic Axpy, this computes halves as floats.
template <class T, class U, bool isReuseSource = false>
void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U scale, const detail::Scratch& scratch, uint32_t count,
          ASCEND_SIM_SITE) {
  if constexpr (std::is_same_v<T, half>) {
    detail::Map<float, T>({"Axpy", 0, detail::InPlace::kYes}, dst, {dst, src}, scratch, count, site,
                          [&](const auto& y, const auto& a, const auto& b, const auto&) { y.Add(a, b.Muls(scale)); });
  } else {
    Axpy(dst, src, scale, static_cast<int32_t>(count), site);
  }
}

}  // namespace AscendC
