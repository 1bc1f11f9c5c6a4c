// The activation functions. Each follows the formula in CANN's documents.
#pragma once

#include "ascendc/high_level/math.h"

namespace AscendC {
namespace detail::formula {

// Writes 1 + exp(scale x) to y.
template <class T>
const Vec<T>& OnePlusExp(const Vec<T>& y, const Vec<T>& x, double scale) {
  return y.Muls(x, scale).Exp().Adds(1);
}

// `fast` uses Reciprocal, which has only 9 significant bits. The divisor is overwritten.
template <bool fast, class T>
const Vec<T>& Divide(const Vec<T>& y, const Vec<T>& x, const Vec<T>& divisor) {
  return fast ? y.Mul(x, divisor.Reciprocal()) : y.Div(x, divisor);
}

// GELU's approximation by tanh is x sigmoid(u). This writes u = sqrt(8 / pi) (x + 0.044715 x^3).
template <class T>
const Vec<T>& GeluArgument(const Vec<T>& u, const Vec<T>& x) {
  constexpr double kScale = 1.5957691216057308;
  return u.Mul(x, x).Muls(0.044715 * kScale).Adds(kScale).Mul(x);
}

ASCEND_SIM_FORMULA_1(Sigmoid) { y.Div(t[0].Fill(1), OnePlusExp(y, x, -1)); }
ASCEND_SIM_FORMULA_1(Silu) { y.Div(x, OnePlusExp(y, x, -1)); }
ASCEND_SIM_FORMULA_2(ReGlu) { y.Maxs(b, 0).Mul(a); }
ASCEND_SIM_FORMULA_2(GeGLU) { y.Div(b, OnePlusExp(y, GeluArgument(y, b), -1)).Mul(a); }

// sigmoid(u) is exp(min(u, 0)) / (1 + exp(-|u|)), which cannot overflow.
template <class T, bool fast>
void Gelu(const Vec<T>& y, const Vec<T>& x, const Temporaries<T>& t) {
  t[1].Mins(GeluArgument(t[0], x), 0).Exp();
  Divide<fast>(y, x, OnePlusExp(t[0], t[0].Abs(), -1)).Mul(t[1]);
}
template <class T, bool fast>
void FasterGelu(const Vec<T>& y, const Vec<T>& x, const Temporaries<T>& t) {
  Divide<fast>(y, x, OnePlusExp(t[0], x, -1.702));
}
// This replaces erf by a parabola. It needs no division here.
template <class T, bool fast>
void FasterGeluV2(const Vec<T>& y, const Vec<T>& x, const Temporaries<T>& t) {
  t[0].Abs(x).Muls(0.7071).Mins(1.769).Adds(-1.769).Mul(t[0]).Muls(-0.1444).Adds(0.5);
  SignBit(t[1], x).Or(t[2].Fill(1));
  y.Mul(x, t[0].Mul(t[1]).Adds(0.5));
}

}  // namespace detail::formula

ASCEND_SIM_ELEMENTWISE(Sigmoid, (const LocalTensor<T>& dst, const LocalTensor<T>& src), (dst, src), src) {
  ASCEND_SIM_TYPE_SET(Sigmoid, T, ASCEND_SIM_FLOATS);
  detail::Map<T, T>({"Sigmoid", 1, detail::InPlace::kYes, detail::kPerBlock<T>}, dst, {src}, scratch, count, site,
                    detail::formula::Sigmoid<T>);
}
ASCEND_SIM_MAP_1(Silu, Unchanged, 0, kNo)
ASCEND_SIM_MAP_2(ReGlu, 0, kIfWidened, half, bfloat16_t, float)
ASCEND_SIM_MAP_2(GeGLU, 0, kIfWidened, half, float)

template <class T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, T beta, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(Swish, T, ASCEND_SIM_FLOATS);
  detail::Map<T, T>(
      {"Swish", 0, detail::InPlace::kNo}, dst, {src}, {}, count, site,
      [&](const auto& y, const auto& x, const auto&) { y.Div(x, detail::formula::OnePlusExp(y, x, -beta)); });
}

ASCEND_SIM_ELEMENTWISE(SwiGLU,
                       (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float beta),
                       (dst, src0, src1, beta), src0) {
  ASCEND_SIM_TYPE_SET(SwiGLU, T, ASCEND_SIM_FLOATS);
  detail::Map<float, T>({"SwiGLU", 0, detail::InPlace::kIfWidened, detail::kPerBlock<T>}, dst, {src0, src1}, scratch,
                        count, site, [&](const auto& y, const auto& a, const auto& b, const auto&) {
                          y.Div(b, detail::formula::OnePlusExp(y, b, -beta)).Mul(a);
                        });
}

// The two options are highPrecision, which computes halves as floats, and highPerformance.
#define ASCEND_SIM_GELU(name, temporaries)                                                                \
  ASCEND_SIM_ELEMENTWISE(name, (const LocalTensor<T>& dst, const LocalTensor<T>& src), (dst, src), src) { \
    ASCEND_SIM_TYPE_SET(name, T, ASCEND_SIM_FLOATS);                                                      \
    using W = std::conditional_t<option, float, T>;                                                       \
    detail::Map<W, T>({#name, temporaries, detail::InPlace::kYes}, dst, {src}, scratch, count, site,      \
                      detail::formula::name<W, secondOption>);                                            \
  }
ASCEND_SIM_GELU(Gelu, 2)
ASCEND_SIM_GELU(FasterGelu, 1)
ASCEND_SIM_GELU(FasterGeluV2, 3)
#undef ASCEND_SIM_GELU

}  // namespace AscendC
