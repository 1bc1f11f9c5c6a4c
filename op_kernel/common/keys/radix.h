// Radix keys: one to three floats for each element, which together have exactly the element's order. The sorts take
// only floats, so a wide element is sorted by one digit after another. Digit 0 is the most significant.
//
// | Type            | Digit 0                 | Digit 1               | Digit 2               |
// | 32-bit integers | the approximate key     | bits 0 to 7           |                       |
// | 64-bit integers | the approximate key     | bits 20 to 39         | bits 0 to 19          |
// | double          | bits 40 to 62, signed   | bits 20 to 39, signed | bits 0 to 19, signed  |
//
// A float has 24 significant bits, so integers with the same approximate key differ only in their low 8 or 40 bits.
// Other types have one digit: the approximate key. Keys are never turned back into elements.
#pragma once

#include "approximate.h"

namespace ascend_reduce::kernel {

struct RadixKeys {
  Floats digits[kMaxDigits];
  uint32_t count;
};

// dst = (src << left) >> right, unsigned.
__aicore__ inline void ExtractBits(const Ints& dst, const Ints& src, uint32_t left, uint32_t right, uint32_t count) {
  ShiftUp(dst, src, left, count);
  ShiftDown(dst, dst, right, count);
}

// Replaces the low words with bits 20 to 39 of the elements, and the high words with bits 0 to 19.
__aicore__ inline void CutLow40Bits(const Planes<int32_t>& words, uint32_t count, Scratch scratch) {
  const Ints bits32To39 = scratch.Take<int32_t>(count);
  ExtractBits(bits32To39, words[1], 24, 12, count);
  ExtractBits(words[1], words[0], 12, 12, count);
  ShiftDown(words[0], words[0], 20, count);
  AddLanes(words[0], words[0], bits32To39, count);
}

// Sync: no barrier follows.
__aicore__ inline Floats IntsToFloats(const Ints& lanes, uint32_t count) {
  Cast(As<float>(lanes), lanes, RoundMode::CAST_NONE, count);
  return As<float>(lanes);
}

// Adds the lower digits of 32- or 64-bit integers, in scratch, to keys that have digit 0.
__aicore__ inline void AddLowerDigits(ElementInfo info, RadixKeys& keys, const Bytes& elements, uint32_t count,
                                      Scratch& scratch) {
  const Planes<int32_t> lower = scratch.TakePlanes<int32_t>(info.Planes(), count);
  if (info.bytes == 4) {
    ExtractBits(lower[0], As<int32_t>(elements), 24, 24, count);
  } else {
    SplitWords(lower, elements, count, scratch);
    CutLow40Bits(lower, count, scratch);
  }
  for (uint32_t plane = 0; plane < info.Planes(); ++plane)
    keys.digits[keys.count++] = IntsToFloats(lower[plane], count);
  PipeBarrier<PIPE_V>();
}

// The digits of doubles, in scratch. All three digits of a NaN are greater than those of any number.
__aicore__ inline RadixKeys ToDoubleDigits(const Bytes& elements, uint32_t count, Scratch& scratch) {
  const Planes<int32_t> words = ToWords(elements, count, scratch);
  const Ints top = scratch.Take<int32_t>(count);
  Scratch temporary = scratch;
  const Bytes isNumber = temporary.TakeMask(count);
  const Ints signs = temporary.Take<int32_t>(count);
  ShiftRight(signs, words[1], 31, count);
  AddScalar(top, words[0], INT32_MIN, count);
  Muls(signs, signs, 2, count);
  MarkDoubleNumbers(isNumber, top, words[1], count, temporary);
  Adds(signs, signs, 1, count);  // Each sign is now -1 or 1.
  ExtractBits(top, words[1], 1, 8, count);
  CutLow40Bits(words, count, temporary);
  const RadixKeys keys{{IntsToFloats(top, count), IntsToFloats(words[0], count), IntsToFloats(words[1], count)}, 3};
  IntsToFloats(signs, count);
  PipeBarrier<PIPE_V>();
  for (const Floats& digit : keys.digits) Mul(digit, digit, As<float>(signs), count);
  PipeBarrier<PIPE_V>();
  constexpr int32_t kAboveAllDigits = 0x4B800000;  // These are the bits of 2^24.
  for (const Floats& digit : keys.digits) SelectOrBits(digit, isNumber, digit, kAboveAllDigits, count);
  PipeBarrier<PIPE_V>();
  return keys;
}

}  // namespace ascend_reduce::kernel
