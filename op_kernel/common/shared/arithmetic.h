// Integer arithmetic for both the planners and the kernels.
//
// The headers in this folder, and every tiling.h and scratch.h, are compiled for the host as C++11 and for the device
// as C++17. So a rule that both sides need is written once.
#pragma once

#include <cstdint>

// Marks a function that both sides may call. A kernel must include basics.h first, which defines __aicore__.
#ifdef __aicore__
#define HOST_DEVICE __aicore__ inline
#else
#define HOST_DEVICE inline
#endif

namespace ascend_reduce {

// Each result has the type that `a + b` has, so a 64-bit operand is never cut short.
template <class A, class B>
using SumOf = decltype(A() + B());

template <class A, class B>
HOST_DEVICE constexpr SumOf<A, B> ScalarMin(A a, B b) {
  return SumOf<A, B>(a) < SumOf<A, B>(b) ? SumOf<A, B>(a) : SumOf<A, B>(b);
}

template <class A, class B>
HOST_DEVICE constexpr SumOf<A, B> ScalarMax(A a, B b) {
  return SumOf<A, B>(a) < SumOf<A, B>(b) ? SumOf<A, B>(b) : SumOf<A, B>(a);
}

template <class A, class B, class C>
HOST_DEVICE constexpr SumOf<A, SumOf<B, C>> ScalarMax(A a, B b, C c) {
  return ScalarMax(a, ScalarMax(b, c));
}

template <class A, class B>
HOST_DEVICE constexpr SumOf<A, B> CeilDiv(A value, B divisor) {
  return (value + divisor - 1) / divisor;
}

template <class A, class B>
HOST_DEVICE constexpr SumOf<A, B> RoundUp(A value, B unit) {
  return CeilDiv(value, unit) * unit;
}

template <class A, class B>
HOST_DEVICE constexpr SumOf<A, B> RoundDown(A value, B unit) {
  return value - value % unit;
}

// Rounds up to an odd multiple of `unit`. Rows that are an odd number of blocks apart use all banks of the buffer.
template <class A, class B>
HOST_DEVICE constexpr SumOf<A, B> RoundUpToOdd(A value, B unit) {
  return (CeilDiv(value, unit) | 1U) * unit;
}

// The largest power of two that divides `value`.
template <class A>
HOST_DEVICE constexpr A LowestBit(A value) {
  return value & (~value + 1);
}

// The fewest items of `length` that together are a multiple of `unit`, which is a power of two.
template <class A, class B>
HOST_DEVICE constexpr SumOf<A, B> ItemsToAlign(A length, B unit) {
  return unit / ScalarMin(unit, LowestBit(length));
}

}  // namespace ascend_reduce
