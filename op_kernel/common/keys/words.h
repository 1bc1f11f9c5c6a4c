// Word keys: a 64-bit element as two int32 words in two planes. The chip compares nothing wider than 32 bits, so
// elements are ordered by their high words, and by their low words where the high words are equal.
#pragma once

#include "../tile/index_math.h"
#include "../tile/masks.h"
#include "native.h"

namespace ascend_reduce::kernel {

// Gives the words of 64-bit integers the order of signed words, or takes it back. A low word is always unsigned.
__aicore__ inline void FlipUnsignedWords(const Planes<int32_t>& words, uint32_t count, bool highToo) {
  FlipTopBit(words[0], words[0], count);
  if (highToo) FlipTopBit(words[1], words[1], count);
  PipeBarrier<PIPE_V>();
}

// The two planes of `count` elements, in scratch, with the top bits still as they were.
__aicore__ inline Planes<int32_t> ToWords(const Bytes& elements, uint32_t count, Scratch& scratch) {
  const Planes<int32_t> words = scratch.TakePlanes<int32_t>(2, count);
  SplitWords(words, elements, count, scratch);
  return words;
}

constexpr int32_t kDoubleMinusInfinityHigh = -0x100000;  // This is the high word of -inf: 0xFFF00000.

// Marks the doubles that are not NaN. `flippedLow` is INT32_MIN where the low word is 0.
//
// A double is NaN if its magnitude is above that of infinity. So this sets the sign of the high word, and its lowest
// bit if the low word is not 0. The result is above 0xFFF00000 for exactly the NaNs. Only floats can be compared for
// order, so an addition then moves 0xFFF00001 to the bits of 1.0f.
__aicore__ inline void MarkDoubleNumbers(const Bytes& mask, const Ints& flippedLow, const Ints& high, uint32_t count,
                                         Scratch scratch) {
  constexpr int32_t kOneBits = 0x3F800000;
  const Ints magnitudes = scratch.Take<int32_t>(count);
  LimitTo(magnitudes, flippedLow, INT32_MIN + 1, count);
  Or(As<int16_t>(magnitudes), As<int16_t>(high), As<int16_t>(magnitudes), 2 * count);
  PipeBarrier<PIPE_V>();
  AddScalar(magnitudes, magnitudes, kOneBits - (kDoubleMinusInfinityHigh + 1), count);
  CompareLanes(mask, As<float>(magnitudes), CMPMODE::GE, 1.0F, count);
  PipeBarrier<PIPE_V>();
  InvertMask(mask, count);
}

// The keys of doubles, in scratch. A key is the magnitude as a 64-bit integer, negated if the double is negative, so
// both zeros have the same key. Every NaN gets one key that beats all others.
__aicore__ inline Planes<int32_t> ToDoubleKeys(Order order, const Planes<int32_t>& words, uint32_t count,
                                               Scratch& scratch) {
  const Planes<int32_t> keys = scratch.TakePlanes<int32_t>(2, count);
  Scratch temporary = scratch;
  const Bytes lowIsZero = temporary.TakeMask(count);
  const Bytes isPositive = temporary.TakeMask(count);
  const Bytes isNumber = temporary.TakeMask(count);
  Scratch forNans = temporary;
  const Ints negatedHigh = temporary.Take<int32_t>(count);
  CompareLanes(lowIsZero, words[0], CMPMODE::EQ, 0, count);
  Muls(keys[0], words[0], -1, count);
  ShiftUp(keys[1], words[1], 1, count);
  ShiftDown(keys[1], keys[1], 1, count);
  // Negating two words borrows 1 from the high word, unless the low word is 0.
  CompareLanes(isPositive, keys[1], CMPMODE::EQ, words[1], count);
  AddScalar(negatedHigh, keys[1], 1, count);
  SelectLanes(negatedHigh, lowIsZero, keys[1], negatedHigh, count);
  SelectLanes(keys[0], isPositive, words[0], keys[0], count);
  PipeBarrier<PIPE_V>();
  FlipTopBit(keys[0], keys[0], count);
  MultiplyBy(negatedHigh, negatedHigh, -1, count);
  SelectLanes(keys[1], isPositive, keys[1], negatedHigh, count);
  PipeBarrier<PIPE_V>();
  MarkDoubleNumbers(isNumber, keys[0], words[1], count, forNans);
  SelectOrBits(keys[0], isNumber, keys[0], 0, count);
  SelectOrBits(keys[1], isNumber, keys[1], order.max ? INT32_MAX : INT32_MIN, count);
  PipeBarrier<PIPE_V>();
  return keys;
}

// For the scalar pipe: an integer that orders like the element with these bits. Both zeros of a double give 0, and a
// NaN lies beyond the infinity of its sign.
__aicore__ inline int64_t ScalarKey(ElementInfo info, int64_t bits) {
  if (info.IsDouble()) return bits < 0 ? -(bits & INT64_MAX) : bits;
  return info.IsUnsigned() ? bits ^ INT64_MIN : bits;
}

}  // namespace ascend_reduce::kernel
