// The mathematical functions of one tensor.
//
// An estimate should hold for a device, which runs CANN's code. So each formula has about as many instructions as
// CANN's, and some series are longer than their accuracy requires. The fitted coefficients minimise the largest
// relative error over the stated range.
#pragma once

#include "ascendc/high_level/map.h"

namespace AscendC {
namespace detail::formula {

constexpr double kPi = 3.141592653589793;
constexpr double kLn2 = 0.6931471805599453;

template <class T>
constexpr int32_t kInfinityBits = sizeof(T) == 2 ? 0x7C00 : 0x7F800000;

ASCEND_SIM_FORMULA_1(Floor) { y.Round(x, RoundMode::CAST_FLOOR); }
ASCEND_SIM_FORMULA_1(Ceil) { y.Round(x, RoundMode::CAST_CEIL); }
ASCEND_SIM_FORMULA_1(Round) { y.Round(x, RoundMode::CAST_RINT); }
ASCEND_SIM_FORMULA_1(Trunc) { y.Round(x, RoundMode::CAST_TRUNC); }
ASCEND_SIM_FORMULA_1(Frac) { y.Sub(x, y.Round(x, RoundMode::CAST_TRUNC)); }

// Gives -1, 0 or 1, and 0 for NaN. It works on the bits. Adding 0 first turns -0 into +0.
template <class T>
const Vec<T>& Signum(const Vec<T>& y, const Vec<T>& x, const Vec<T>& spare) {
  const Vec<T>& isNumber = spare.Abs(x).IntAdds(-kInfinityBits<T> - 1).SignMask();
  return y.FromInt(y.Adds(x, 0).IntMins(1).IntMaxs(-1).And(isNumber));
}
ASCEND_SIM_FORMULA_1(Sign) { Signum(y, x, t[0]); }

// Keeps only the sign bit of x.
template <class T>
const Vec<T>& SignBit(const Vec<T>& y, const Vec<T>& x) {
  return y.SignMask(x).IntShiftLeft((8 * sizeof(T)) - 1);
}

// ---- Logarithms and the hyperbolic functions

ASCEND_SIM_FORMULA_1(Log) { y.Ln(x); }
ASCEND_SIM_FORMULA_1(Log2) { y.Ln(x).Muls(1 / kLn2); }
ASCEND_SIM_FORMULA_1(Log10) { y.Ln(x).Muls(0.4342944819032518); }

// Writes exp(x) / 2 to y, and exp(-x) / 2 to the first temporary. Halving inside the exponent delays the overflow.
ASCEND_SIM_FORMULA_1(HalfExponentials) {
  t[0].Muls(x, -1).Adds(-kLn2).Exp();
  y.Adds(x, -kLn2).Exp();
}
ASCEND_SIM_FORMULA_1(Sinh) {
  HalfExponentials(y, x, t);
  y.Sub(t[0]);
}
ASCEND_SIM_FORMULA_1(Cosh) {
  HalfExponentials(y, x, t);
  y.Add(t[0]);
}
// Beyond 10, the result rounds to 1.
ASCEND_SIM_FORMULA_1(Tanh) {
  y.Mins(x, 10).Maxs(-10).Muls(2).Exp();
  t[0].Adds(y, 1);
  y.Adds(-1).Div(t[0]);
}

ASCEND_SIM_FORMULA_1(Asinh) {
  t[0].Mul(x, x).Adds(1).Sqrt().Add(t[1].Abs(x)).Ln();
  SignBit(y, x).Or(t[1].Fill(1)).Mul(t[0]);
}
// 2 ln(sqrt((x + 1) / 2) + sqrt((x - 1) / 2))
ASCEND_SIM_FORMULA_1(Acosh) {
  t[0].Adds(x, -1).Muls(0.5).Sqrt();
  y.Adds(x, 1).Muls(0.5).Sqrt().Add(t[0]).Ln().Muls(2);
}
ASCEND_SIM_FORMULA_1(Atanh) {
  t[0].Muls(x, -1).Adds(1);
  y.Adds(x, 1).Div(t[0]).Ln().Muls(0.5);
}

// ---- Trigonometry

// Writes x - turns * scale * pi to r. The first three parts of pi have 8 bits each. So their products are exact while
// `turns` has at most 16, which covers the documented range of x, up to 65504.
template <class T>
void SubtractTurns(const Vec<T>& r, const Vec<T>& x, const Vec<T>& turns, double scale, const Vec<T>& spare) {
  constexpr double kParts[] = {0x1.92p+1, 0x1.FCp-11, -0x1.58p-20, 0x1.10B462p-29};
  for (const double& part : kParts) r.Sub(&part == kParts ? x : r, spare.Muls(turns, part * scale));
}

// Replaces whole numbers by 0 if they are even, and by 1/2 if they are odd.
template <class T>
const Vec<T>& HalfParity(const Vec<T>& whole, const Vec<T>& spare) {
  return whole.Muls(0.5).Sub(spare.Round(whole, RoundMode::CAST_FLOOR));
}

// Writes (-1)^t[0] sin(t[1]) to y, for |t[1]| up to pi / 2.
template <class T>
void SignedSine(const Vec<T>& y, const Temporaries<T>& t) {
  constexpr float kTerms[] = {1, -0.166666666F, 0.00833333062F, -0.000198408205F, 2.75233531e-06F, -2.38575339e-08F};
  HalfParity(t[0], t[2]).Muls(-4).Adds(1);
  y.Polynomial(t[2].Mul(t[1], t[1]), kTerms).Mul(t[1]).Mul(t[0]);
}
ASCEND_SIM_FORMULA_1(Sin) {
  t[0].Round(t[0].Muls(x, 1 / kPi), RoundMode::CAST_RINT);
  SubtractTurns(t[1], x, t[0], 1, t[2]);
  SignedSine(y, t);
}
// cos(x) is (-1)^k sin(x - (k - 1/2) pi).
ASCEND_SIM_FORMULA_1(Cos) {
  t[0].Round(t[0].Muls(x, 1 / kPi), RoundMode::CAST_FLOOR).Adds(0.5);
  SubtractTurns(t[1], x, t[0], 1, t[2]);
  t[0].Adds(0.5);
  SignedSine(y, t);
  y.Mins(1).Maxs(-1);
}
// With x = k pi / 2 + r, this is tan(r) for an even k, and -1 / tan(r) for an odd one.
ASCEND_SIM_FORMULA_1(Tan) {
  constexpr float kTerms[] = {
      1, 0.333330343F, 0.133407909F, 0.0532792891F, 0.0248424556F, 0.00251485799F, 0.00972145429F};
  t[0].Round(t[0].Muls(x, 2 / kPi), RoundMode::CAST_RINT);
  SubtractTurns(t[1], x, t[0], 0.5, t[2]);
  const Vec<T> odd = HalfParity(t[0], t[2]).Muls(2);
  y.Polynomial(t[2].Mul(t[1], t[1]), kTerms).Mul(t[1]);
  t[1].Mul(y, odd);
  t[2].Muls(odd, -1).Adds(1).Add(t[1]);
  y.Sub(t[1]).Sub(odd).Div(t[2]);
}

// The Taylor series of asin(x) / x or of atan(x) / x, in powers of x^2.
template <size_t kCount>
struct Series {
  constexpr explicit Series(bool isAsin) {
    double factor = 1;
    for (size_t i = 0; i < kCount; ++i) {
      const auto odd = static_cast<double>((2 * i) + 1);
      terms[i] = static_cast<float>(factor / odd);
      factor *= isAsin ? odd / (odd + 1) : -1;
    }
  }

  float terms[kCount] = {};
};

// From 1/2 on, asin(x) is pi / 2 - 2 asin(sqrt((1 - x) / 2)).
ASCEND_SIM_FORMULA_1(Asin) {
  constexpr Series<18> kSeries(true);
  t[0].Abs(x).Muls(-0.5).Adds(0.5).Min(t[1].Mul(x, x));
  t[1].Polynomial(t[0], kSeries.terms);
  t[1].Mul(t[0].Sqrt());
  const Vec<T> factor = t[0].Round(t[0].Abs(x).Muls(2).Mins(1), RoundMode::CAST_FLOOR).Adds(1);  // 1 or 2
  t[1].Mul(factor);
  t[1].Sub(factor.Adds(-1).Muls(kPi / 2)).Abs();
  SignBit(y, x).Or(t[1]);
}
ASCEND_SIM_FORMULA_1(Acos) {
  Asin(y, x, t);
  y.Muls(-1).Adds(kPi / 2);
}
// Each step x / (1 + sqrt(1 + x^2)) halves the angle. Beyond 1e8, the result rounds to pi / 2.
ASCEND_SIM_FORMULA_1(Atan) {
  constexpr int kHalvings = 4;
  constexpr Series<20> kSeries(false);
  y.Mins(x, 1e8).Maxs(-1e8);
  for (int i = 0; i < kHalvings; ++i) y.Div(t[0].Mul(y, y).Adds(1).Sqrt().Adds(1));
  y.Mul(t[1].Polynomial(t[0].Mul(y, y), kSeries.terms)).Muls(1 << kHalvings);
}

// ---- The error function

// x P(x^2) / Q(x^2), fitted up to 4. Beyond that, the result rounds to 1.
ASCEND_SIM_FORMULA_1(Erf) {
  constexpr float kP[] = {1.12837914F, 0.19354584F, 0.0531018543F, 0.00388337969F, 0.00028456711F, 1.98678127e-06F};
  constexpr float kQ[] = {1, 0.50485809F, 0.115350327F, 0.0152073212F, 0.00118558062F, 3.74202279e-05F};
  y.Mins(x, 4).Maxs(-4);
  t[0].Mul(y, y);
  y.Mul(t[1].Polynomial(t[0], kP));
  y.Div(t[1].Polynomial(t[0], kQ));
}
// exp(-x^2) P(x) / Q(x), fitted from 0 to 10.1. Beyond that, the result underflows. erfc(-x) is 2 - erfc(x).
ASCEND_SIM_FORMULA_1(Erfc) {
  constexpr float kP[] = {1, 1.23842695F, 0.731621451F, 0.229227057F, 0.0327982541F};
  constexpr float kQ[] = {1, 2.36680669F, 2.40226747F, 1.32540091F, 0.40632078F, 0.058132693F};
  const Vec<T> sign = Signum(t[0], x, t[1]);
  y.Abs(x).Mins(11);
  t[1].Polynomial(y, kP).Div(t[2].Polynomial(y, kQ));
  y.Mul(y).Muls(-1).Exp().Mul(t[1]).Mul(sign);
  y.Add(t[1].Muls(sign, -1).Adds(1));
}

}  // namespace detail::formula

// The columns are the name, the type that half is computed in, the temporaries, and whether dst may be the source.
// clang-format off
ASCEND_SIM_MAP_1(Floor, Widened,   0, kYes)
ASCEND_SIM_MAP_1(Ceil,  Widened,   0, kYes)
ASCEND_SIM_MAP_1(Round, Widened,   0, kYes)
ASCEND_SIM_MAP_1(Trunc, Widened,   0, kYes)
ASCEND_SIM_MAP_1(Frac,  Widened,   0, kIfWidened)
ASCEND_SIM_MAP_1(Sign,  Unchanged, 3, kNo)
ASCEND_SIM_MAP_1(Log,   Unchanged, 0, kYes)
ASCEND_SIM_MAP_1(Log2,  Widened,   0, kYes)
ASCEND_SIM_MAP_1(Log10, Unchanged, 0, kYes)
ASCEND_SIM_MAP_1(Sinh,  Widened,   1, kYes)
ASCEND_SIM_MAP_1(Cosh,  Widened,   2, kYes)
ASCEND_SIM_MAP_1(Tanh,  Widened,   1, kYes)
ASCEND_SIM_MAP_1(Asinh, Widened,   (sizeof(T) == 2 ? 2 : 3), kYes)
ASCEND_SIM_MAP_1(Acosh, Widened,   1, kYes)
ASCEND_SIM_MAP_1(Atanh, Widened,   1, kYes)
ASCEND_SIM_MAP_1(Sin,   Widened,   3, kYes)
ASCEND_SIM_MAP_1(Cos,   Widened,   3, kYes)
ASCEND_SIM_MAP_1(Tan,   Widened,   4, kYes)
ASCEND_SIM_MAP_1(Asin,  Widened,   (sizeof(T) == 2 ? 2 : 4), kNo)
ASCEND_SIM_MAP_1(Acos,  Widened,   (sizeof(T) == 2 ? 2 : 4), kNo)
ASCEND_SIM_MAP_1(Atan,  Widened,   5, kYes)
ASCEND_SIM_MAP_1(Erf,   Widened,   3, kYes)
ASCEND_SIM_MAP_1(Erfc,  Widened,   5, kYes)
// clang-format on

// exp(floor(x)) times a Taylor series in the rest of x. With no terms, this is the basic Exp.
template <class T, uint8_t terms, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const detail::Scratch& scratch, uint32_t count,
         ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Exp, T, ASCEND_SIM_FLOATS);
  if (terms == 0) return Exp(dst, src, static_cast<int32_t>(count), site);
  detail::Map<float, T>({"Exp", isReuseSource ? 2 : 3, detail::InPlace::kYes}, dst, {src}, scratch, count, site,
                        [](const auto& y, const auto& x, const auto& t) {
                          t[1].Sub(x, t[0].Round(x, RoundMode::CAST_FLOOR));
                          y.Fill(1);
                          for (int i = terms; i != 0; --i) y.Mul(t[1]).Muls(1.0 / i).Adds(1);
                          y.Mul(t[0].Exp());
                        });
}
template <class T, uint8_t terms, bool isReuseSource = false>
void Exp(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASCEND_SIM_SITE) {
  Exp<T, terms, isReuseSource>(dst, src, detail::FreeMemory(), count, site);
}

}  // namespace AscendC
