// The compiler's intrinsics whose every result lane comes from the same lane of their sources.
#pragma once

#include "ascendc/intrinsics/operands.h"

namespace ascend_sim::intrinsics {
inline namespace names {

// ---- Arithmetic. Each row is an intrinsic, its operation and its types.

#define ASCEND_SIM_BINARY(name, op, ...)                                                        \
  template <class T>                                                                            \
  void name(T* dst, const T* src0, const T* src1, ASCEND_SIM_BINARY_STRIDES, ASCEND_SIM_SITE) { \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                     \
    Elementwise(Call(Op::k##op, ASCEND_SIM_DST, ASCEND_SIM_TWO_SOURCES));                       \
  }

#define ASCEND_SIM_UNARY(name, op, ...)                                        \
  template <class T>                                                           \
  void name(T* dst, const T* src, ASCEND_SIM_UNARY_STRIDES, ASCEND_SIM_SITE) { \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                    \
    Elementwise(Call(Op::k##op, ASCEND_SIM_DST, ASCEND_SIM_ONE_SOURCE));       \
  }

// The two flags choose stride modes of older chips. An A2 has no use for them.
#define ASCEND_SIM_WITH_SCALAR(name, op, ...)                                                                       \
  template <class T>                                                                                                \
  void name(T* dst, const T* src, Converted<T> scalar, ASCEND_SIM_UNARY_STRIDES, bool /*repeatStrideMode*/ = false, \
            bool /*strideSizeMode*/ = false, ASCEND_SIM_SITE) {                                                     \
    ASCEND_SIM_TYPES(name, T, __VA_ARGS__);                                                                         \
    Elementwise(Call(Op::k##op, ASCEND_SIM_DST, ASCEND_SIM_ONE_SOURCE, ToBits(scalar)));                            \
  }

// The result has another type than the sources. The flag chooses a half block on older chips.
#define ASCEND_SIM_NARROWING(name, op, To, From)                                                              \
  inline void name(std::add_pointer_t<To> dst, const From* src0, const From* src1, ASCEND_SIM_BINARY_STRIDES, \
                   bool /*high*/ = false, ASCEND_SIM_SITE) {                                                  \
    Elementwise(Call(Op::k##op, ASCEND_SIM_DST, ASCEND_SIM_TWO_SOURCES));                                     \
  }

ASCEND_SIM_BINARY(vadd, Add, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(vsub, Sub, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(vmul, Mul, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(vdiv, Div, ASCEND_SIM_FLOATS)
ASCEND_SIM_BINARY(vmax, Max, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(vmin, Min, ASCEND_SIM_NUMBERS)
ASCEND_SIM_BINARY(vand, And, int16_t, uint16_t)
ASCEND_SIM_BINARY(vor, Or, int16_t, uint16_t)
ASCEND_SIM_BINARY(vaddrelu, AddRelu, half, float, int16_t)
ASCEND_SIM_BINARY(vsubrelu, SubRelu, half, float, int16_t)
ASCEND_SIM_BINARY(vmla, MulAddDst, ASCEND_SIM_FLOATS)
ASCEND_SIM_BINARY(vmadd, FusedMulAdd, ASCEND_SIM_FLOATS)
ASCEND_SIM_BINARY(vmaddrelu, MulAddRelu, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(vabs, Abs, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(vnot, Not, int16_t, uint16_t)
ASCEND_SIM_UNARY(vcopy, Copy, ASCEND_SIM_WORDS)
ASCEND_SIM_UNARY(vrelu, Relu, half, float, int32_t)
ASCEND_SIM_UNARY(vexp, Exp, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(vln, Ln, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(vrec, Reciprocal, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(vsqrt, Sqrt, ASCEND_SIM_FLOATS)
ASCEND_SIM_UNARY(vrsqrt, Rsqrt, ASCEND_SIM_FLOATS)
ASCEND_SIM_WITH_SCALAR(vadds, Adds, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(vmuls, Muls, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(vmaxs, Maxs, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(vmins, Mins, ASCEND_SIM_NUMBERS)
ASCEND_SIM_WITH_SCALAR(vlrelu, LeakyRelu, ASCEND_SIM_FLOATS)
ASCEND_SIM_WITH_SCALAR(vaxpy, Axpy, ASCEND_SIM_FLOATS)
ASCEND_SIM_NARROWING(vmla, MulAddDst, float, half)
ASCEND_SIM_NARROWING(vmulconv_f162s8, MulCast, int8_t, half)
ASCEND_SIM_NARROWING(vmulconv_f162u8, MulCast, uint8_t, half)
ASCEND_SIM_NARROWING(vaddreluconv_f162s8, AddRelu, int8_t, half)
ASCEND_SIM_NARROWING(vaddreluconv_f322f16, AddRelu, half, float)
ASCEND_SIM_NARROWING(vaddreluconv_s162s8, AddRelu, int8_t, int16_t)
ASCEND_SIM_NARROWING(vsubreluconv_f162s8, SubRelu, int8_t, half)
ASCEND_SIM_NARROWING(vsubreluconv_f322f16, SubRelu, half, float)
ASCEND_SIM_NARROWING(vsubreluconv_s162s8, SubRelu, int8_t, int16_t)

#undef ASCEND_SIM_BINARY
#undef ASCEND_SIM_UNARY
#undef ASCEND_SIM_WITH_SCALAR
#undef ASCEND_SIM_NARROWING

inline void vaxpy(float* dst, const half* src, half scalar, ASCEND_SIM_UNARY_STRIDES, ASCEND_SIM_SITE) {
  Elementwise(Call(Op::kAxpy, ASCEND_SIM_DST, ASCEND_SIM_ONE_SOURCE, ToBits(scalar)));
}

template <class T>
void vshl(T* dst, const T* src, uint32_t bits, ASCEND_SIM_UNARY_STRIDES, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPES(vshl, T, int16_t, uint16_t, int32_t, uint32_t);
  Lanewise(Call(Op::kShiftLeft, ASCEND_SIM_DST, ASCEND_SIM_ONE_SOURCE, bits));
}

template <class T>
void vshr(T* dst, const T* src, uint32_t bits, ASCEND_SIM_UNARY_STRIDES, bool round = false, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPES(vshr, T, int16_t, uint16_t, int32_t, uint32_t);
  Lanewise(Call(Op::kShiftRight, ASCEND_SIM_DST, ASCEND_SIM_ONE_SOURCE, bits, round));
}

template <class T>
void vector_dup(T* dst, Converted<T> scalar, ASCEND_SIM_UNARY_STRIDES, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vector_dup, T, ASCEND_SIM_WORDS);
  Lanewise(Call(Op::kDuplicate, ASCEND_SIM_DST, Side(TypeOf<T>()), Side(), repeats, site, ToBits(scalar)));
}

}  // namespace names

// ---- Conversions. A name is vconv_, the source's type, 2, the result's type, and a letter for the rounding mode.

// A pointer to pairs of int4 is a void pointer. The library sees them as bytes.
template <class T>
using Stored = std::conditional_t<std::is_void_v<T>, int8_t, T>;

template <class To, class From>
void ConvertLanes(Op op, AscendC::RoundMode mode, To* dst, const From* src, ASCEND_SIM_UNARY_STRIDES, Site site) {
  Elementwise(Call(op, {static_cast<Stored<To>*>(dst), dstBlock, dstRepeat},
                   {static_cast<const Stored<From>*>(src), srcBlock, srcRepeat}, Side(), repeats, site, 0, mode));
}

inline namespace names {

// It is a template only so that the compiler does no work for a conversion that a kernel does not use.
#define ASCEND_SIM_CONVERSION(name, mode, op, From, To)                                                        \
  template <class Target = To>                                                                                 \
  void vconv_##name(Converted<Target*> dst, const From* src, ASCEND_SIM_UNARY_STRIDES, ASCEND_SIM_SITE) {      \
    ConvertLanes(Op::k##op, AscendC::RoundMode::CAST_##mode, dst, src, repeats, dstBlock, srcBlock, dstRepeat, \
                 srcRepeat, site);                                                                             \
  }
#define ASCEND_SIM_PLAIN(name, ...) ASCEND_SIM_CONVERSION(name, NONE, __VA_ARGS__)
#define ASCEND_SIM_ROUNDED(name, ...)                \
  ASCEND_SIM_CONVERSION(name##r, RINT, __VA_ARGS__)  \
  ASCEND_SIM_CONVERSION(name##f, FLOOR, __VA_ARGS__) \
  ASCEND_SIM_CONVERSION(name##c, CEIL, __VA_ARGS__)  \
  ASCEND_SIM_CONVERSION(name##a, ROUND, __VA_ARGS__) \
  ASCEND_SIM_CONVERSION(name##z, TRUNC, __VA_ARGS__)
#define ASCEND_SIM_BOTH(...) ASCEND_SIM_PLAIN(__VA_ARGS__) ASCEND_SIM_ROUNDED(__VA_ARGS__)

ASCEND_SIM_PLAIN(s42f16, CastFromInt4, void, half)
ASCEND_SIM_PLAIN(s82f16, Cast, int8_t, half)
ASCEND_SIM_PLAIN(u82f16, Cast, uint8_t, half)
ASCEND_SIM_BOTH(s162f16, Cast, int16_t, half)
ASCEND_SIM_PLAIN(s162f32, Cast, int16_t, float)
ASCEND_SIM_PLAIN(s322s16, Cast, int32_t, int16_t)
ASCEND_SIM_PLAIN(s322s64, Cast, int32_t, int64_t)
ASCEND_SIM_BOTH(s322f32, Cast, int32_t, float)
ASCEND_SIM_PLAIN(deq, CastDeq, int32_t, half)
ASCEND_SIM_PLAIN(s642s32, Cast, int64_t, int32_t)
ASCEND_SIM_ROUNDED(s642f32, Cast, int64_t, float)
ASCEND_SIM_BOTH(f162s4, CastToInt4, half, void)
ASCEND_SIM_BOTH(f162s8, Cast, half, int8_t)
ASCEND_SIM_BOTH(f162u8, Cast, half, uint8_t)
ASCEND_SIM_ROUNDED(f162s16, Cast, half, int16_t)
ASCEND_SIM_ROUNDED(f162s32, Cast, half, int32_t)
ASCEND_SIM_PLAIN(f162f32, Cast, half, float)
ASCEND_SIM_ROUNDED(bf162s32, Cast, bfloat16_t, int32_t)
ASCEND_SIM_PLAIN(bf162f32, Cast, bfloat16_t, float)
ASCEND_SIM_ROUNDED(f322s16, Cast, float, int16_t)
ASCEND_SIM_ROUNDED(f322s32, Cast, float, int32_t)
ASCEND_SIM_ROUNDED(f322s64, Cast, float, int64_t)
ASCEND_SIM_BOTH(f322f16, Cast, float, half)
ASCEND_SIM_CONVERSION(f322f16o, ODD, Cast, float, half)
ASCEND_SIM_ROUNDED(f322bf16, Cast, float, bfloat16_t)
ASCEND_SIM_ROUNDED(f322f32, Cast, float, float)

#undef ASCEND_SIM_CONVERSION
#undef ASCEND_SIM_PLAIN
#undef ASCEND_SIM_ROUNDED
#undef ASCEND_SIM_BOTH

// ---- Comparison and selection

#define ASCEND_SIM_COMPARISON(name, mode)                                                                             \
  template <class T>                                                                                                  \
  void vcmpv_##name(uint8_t* dst, const T* src0, const T* src1, ASCEND_SIM_BINARY_STRIDES, ASCEND_SIM_SITE) {         \
    ASCEND_SIM_TYPES(vcmpv_##name, T, half, float, int32_t);                                                          \
    Compare(Call(Op::kCompare, ASCEND_SIM_DST, ASCEND_SIM_TWO_SOURCES, 0, AscendC::CMPMODE::mode));                   \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  void vcmpvs_##name(uint8_t* dst, const T* src, Converted<T> scalar, ASCEND_SIM_UNARY_STRIDES, ASCEND_SIM_SITE) {    \
    ASCEND_SIM_TYPES(vcmpvs_##name, T, half, float, int32_t);                                                         \
    Compare(Call(Op::kCompareScalar, ASCEND_SIM_DST, ASCEND_SIM_ONE_SOURCE, ToBits(scalar), AscendC::CMPMODE::mode)); \
  }                                                                                                                   \
  template <class T>                                                                                                  \
  void vcmp_##name(const T* src0, const T* src1, ASCEND_SIM_BINARY_STRIDES, ASCEND_SIM_SITE) {                        \
    ASCEND_SIM_TYPE_SET(vcmp_##name, T, ASCEND_SIM_FLOATS);                                                           \
    CompareIntoRegister(Call(Op::kCompare, Side(), ASCEND_SIM_TWO_SOURCES, 0, AscendC::CMPMODE::mode));               \
  }
ASCEND_SIM_COMPARISON(eq, EQ)
ASCEND_SIM_COMPARISON(ne, NE)
ASCEND_SIM_COMPARISON(lt, LT)
ASCEND_SIM_COMPARISON(le, LE)
ASCEND_SIM_COMPARISON(gt, GT)
ASCEND_SIM_COMPARISON(ge, GE)
#undef ASCEND_SIM_COMPARISON

inline void set_cmpmask(const void* src, ASCEND_SIM_SITE) { LoadCompareRegister(At(src), site); }
inline void get_cmpmask(void* dst, ASCEND_SIM_SITE) { StoreCompareRegister(At(dst), site); }

// `mode` is a SELMODE. In the mode with a scalar, `second` holds the bits.
template <class T>
void vsel(T* dst, const T* src0, const void* second, ASCEND_SIM_BINARY_STRIDES, uint8_t mode = 0, ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(vsel, T, ASCEND_SIM_FLOATS);
  const auto* src1 = static_cast<const T*>(second);
  SelectByRegister(Call(Op::kSelect, ASCEND_SIM_DST, ASCEND_SIM_TWO_SOURCES, 0, mode));
}

}  // namespace names
}  // namespace ascend_sim::intrinsics
