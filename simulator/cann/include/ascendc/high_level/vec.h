// A short notation for formulas on vectors.
#pragma once

#include "ascendc/high_level/routine.h"

namespace AscendC::detail {

// The first `count` elements of a tensor. Each method issues one instruction that writes them, then a barrier, and
// returns the vector. Its first source may be left out, and is then the vector itself:
//
//   t.Muls(x, 2).Exp().Add(x);  // t = exp(2 x) + x
template <class T>
struct Vec {
  // The methods that start with Int take the elements' bits as signed integers.
  using Int = std::conditional_t<sizeof(T) == 2, int16_t, int32_t>;
  using Same = const Vec&;

#define ASCEND_SIM_UNARY(method, name, U)                \
  Same method(Same x) const {                            \
    AscendC::name(As<U>(), x.As<U>(), Count<U>(), site); \
    return Finish();                                     \
  }                                                      \
  Same method() const { return method(*this); }
#define ASCEND_SIM_BINARY(method, name, U)                          \
  Same method(Same a, Same b) const {                               \
    AscendC::name(As<U>(), a.As<U>(), b.As<U>(), Count<U>(), site); \
    return Finish();                                                \
  }                                                                 \
  Same method(Same b) const { return method(*this, b); }
#define ASCEND_SIM_WITH_SCALAR(method, name, U)                                  \
  Same method(Same x, double scalar) const {                                     \
    AscendC::name(As<U>(), x.As<U>(), static_cast<U>(scalar), Count<U>(), site); \
    return Finish();                                                             \
  }                                                                              \
  Same method(double scalar) const { return method(*this, scalar); }

  ASCEND_SIM_UNARY(Abs, Abs, T)
  ASCEND_SIM_UNARY(Exp, Exp, T)
  ASCEND_SIM_UNARY(Ln, Ln, T)
  ASCEND_SIM_UNARY(Sqrt, Sqrt, T)
  ASCEND_SIM_UNARY(Reciprocal, Reciprocal, T)
  ASCEND_SIM_UNARY(Not, Not, uint16_t)
  ASCEND_SIM_BINARY(Add, Add, T)
  ASCEND_SIM_BINARY(Sub, Sub, T)
  ASCEND_SIM_BINARY(Mul, Mul, T)
  ASCEND_SIM_BINARY(Div, Div, T)
  ASCEND_SIM_BINARY(Min, Min, T)
  ASCEND_SIM_BINARY(Max, Max, T)
  ASCEND_SIM_BINARY(IntMin, Min, Int)
  ASCEND_SIM_BINARY(And, And, uint16_t)
  ASCEND_SIM_BINARY(Or, Or, uint16_t)
  ASCEND_SIM_WITH_SCALAR(Adds, Adds, T)
  ASCEND_SIM_WITH_SCALAR(Muls, Muls, T)
  ASCEND_SIM_WITH_SCALAR(Mins, Mins, T)
  ASCEND_SIM_WITH_SCALAR(Maxs, Maxs, T)
  ASCEND_SIM_WITH_SCALAR(IntAdds, Adds, Int)
  ASCEND_SIM_WITH_SCALAR(IntMuls, Muls, Int)
  ASCEND_SIM_WITH_SCALAR(IntMins, Mins, Int)
  ASCEND_SIM_WITH_SCALAR(IntMaxs, Maxs, Int)
  ASCEND_SIM_WITH_SCALAR(IntShiftLeft, ShiftLeft, std::make_unsigned_t<Int>)
  ASCEND_SIM_WITH_SCALAR(IntShiftRight, ShiftRight, Int)

#undef ASCEND_SIM_WITH_SCALAR
#undef ASCEND_SIM_BINARY
#undef ASCEND_SIM_UNARY

  Same Fill(T value) const {
    Duplicate(tensor, value, count, site);
    return Finish();
  }
  template <class U>
  Same Convert(const LocalTensor<U>& x,
               RoundMode mode = sizeof(U) < sizeof(T) ? RoundMode::CAST_NONE : RoundMode::CAST_RINT) const {
    Cast(tensor, x, mode, count, site);
    return Finish();
  }
  Same Round(Same x, RoundMode mode) const { return Convert(x.tensor, mode); }
  Same ToInt(Same x) const {
    Vec<Int>{As<Int>(), count, site}.Convert(x.tensor);
    return *this;
  }
  Same FromInt(Same x) const { return Convert(x.As<Int>()); }
  // All ones where the sign bit of x is set, and zeros elsewhere.
  Same SignMask(Same x) const { return IntShiftRight(x, (8 * sizeof(T)) - 1); }
  Same SignMask() const { return SignMask(*this); }
  // All ones where this vector is not zero. It may have no sign bit set.
  Same NonzeroMask() const { return IntMuls(-1).SignMask(); }

  // The sum of terms[i] z^i. The vector may not be z.
  template <size_t kTerms>
  Same Polynomial(Same z, const float (&terms)[kTerms]) const {
    Muls(z, terms[kTerms - 1]).Adds(terms[kTerms - 2]);
    for (size_t i = kTerms - 2; i-- != 0;) Mul(z).Adds(terms[i]);
    return *this;
  }

  Same Finish() const {
    PipeBarrier<PIPE_V>(site);
    return *this;
  }

  template <class U>
  LocalTensor<U> As() const {
    return tensor.template ReinterpretCast<U>();
  }
  template <class U>
  int32_t Count() const {
    return count * sizeof(T) / sizeof(U);
  }

  LocalTensor<T> tensor;
  uint32_t count;
  Site site;
};

}  // namespace AscendC::detail
