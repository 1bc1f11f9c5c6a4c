// Approximate keys: one float for each element of any type. The sorts, and the fast comparisons and reductions, take
// only floats.
//
// The contract: if element a is less than element b, then key(a) <= key(b), unless one of the keys is NaN. So the
// winner of a row has the best key, and an element with a worse key than another can be ruled out. Only elements with
// equal keys need a second look.
//
// | Type                 | Key                                 | Do different elements share a key?             |
// | Up to 16 bits, float | the value                           | no                                             |
// | 32- and 64-bit ints  | the value, rounded down to a float  | only from 2^24 on; see IsExactInteger          |
// | double               | the high word, read as a float      | yes; from 2^1017 on, the key is NaN            |
//
// Rounding down never reverses an order. The high word of a double has the sign, then the exponent, then the fraction,
// just as a float does, so it orders like one.
#pragma once

#include "words.h"

namespace ascend_reduce::kernel {

constexpr float kExactIntegerLimit = 0x1p24F;  // A float holds every integer of a smaller magnitude.

// Whether only one integer has this key.
__aicore__ inline bool IsExactInteger(float key) { return key > -kExactIntegerLimit && key < kExactIntegerLimit; }

// Cast reads the upper half of an unsigned type as negative numbers, from -2^63 to -1. Subtracting the bits of such a
// float from a constant reverses it into the range from 2^63 on, in the right order and past all other keys. For the
// other keys that difference is negative, so the greater integer is the right one. Only 0 changes, to 0.125.
__aicore__ inline void MoveNegativeKeysToTop(const Ints& keys, uint32_t count, Scratch scratch) {
  constexpr int32_t kMirror = 0x3E000000;  // This is the sum of the bits of -2^63 and of 2^63.
  const Ints mirrored = scratch.Take<int32_t>(count);
  MultiplyBy(mirrored, keys, -1, count);
  AddScalar(mirrored, mirrored, kMirror, count);
  Max(keys, keys, mirrored, count);
  PipeBarrier<PIPE_V>();
}

// The keys of `count` elements. For float they are the elements themselves, and otherwise they are in scratch. 8-bit
// elements must have been widened. Doubles are read in whole groups of 64.
__aicore__ inline Floats ToApproximateKeys(ElementInfo info, const Bytes& elements, uint32_t count, Scratch& scratch) {
  if (info.IsFloat32()) return As<float>(elements);
  if (info.kind == NumberKind::kBfloat) return As<float>(ToLanes(info, elements, count, scratch));
  if (info.IsDouble()) return As<float>(ToWords(elements, count, scratch)[1]);
  const Floats keys = scratch.Take<float>(count);
  Scratch temporary = scratch;
  if (info.HasFloatLanes()) {
    Cast(keys, As<half>(elements), RoundMode::CAST_NONE, count);
  } else if (info.bytes == 2) {
    Cast(keys, As<int16_t>(ToLanes(info, elements, count, temporary)), RoundMode::CAST_NONE, count);
  } else if (info.bytes == 4) {
    Cast(keys, As<int32_t>(elements), RoundMode::CAST_FLOOR, count);
  } else {
    Cast(keys, As<int64_t>(elements), RoundMode::CAST_FLOOR, count);
  }
  PipeBarrier<PIPE_V>();
  if (info.IsUnsigned() && info.bytes >= 4) MoveNegativeKeysToTop(As<int32_t>(keys), count, temporary);
  if (info.IsBool()) LimitTo(As<int32_t>(keys), As<int32_t>(keys), /*the bits of 1.0f*/ 0x3F800000, count);
  return keys;
}

// The same keys for a caller that can skip lanes with a mask. The keys of doubles then stay where they are, in the odd
// lanes, which costs nothing. SparseKeyStride and SparseKeyLanes say where the keys are.
__aicore__ inline Floats ToSparseKeys(ElementInfo info, const Bytes& elements, uint32_t count, Scratch& scratch) {
  return info.IsDouble() ? As<float>(elements) : ToApproximateKeys(info, elements, count, scratch);
}

__aicore__ inline uint64_t SparseKeyLanes(ElementInfo info) { return info.IsDouble() ? kOddLanes : kAllLanes; }

}  // namespace ascend_reduce::kernel
