// 64-bit elements as two planes of signed words, ordered by the high word and then the low.
#pragma once

#include "../tile/transpose.h"
#include "native.h"

namespace ascend_reduce::kernel {

using Words = LocalTensor<int32_t>;

enum class WordOrder : uint8_t { kSigned, kUnsigned, kFloat };

template <class T>
constexpr WordOrder kWordOrder = WordOrder::kFloat;
template <>
inline constexpr WordOrder kWordOrder<int64_t> = WordOrder::kSigned;
template <>
inline constexpr WordOrder kWordOrder<uint64_t> = WordOrder::kUnsigned;

constexpr uint64_t kOddLanes = 0xAAAAAAAAAAAAAAAA;  // the high words, in a repeat of elements as they lie

// For the scalar pipe: an integer that orders like the element with these bits. Both zeros of a double give 0, and a
// NaN lies beyond the infinity of its sign.
template <class T>
__aicore__ inline int64_t SignedOrder(int64_t bits) {
  if constexpr (kWordOrder<T> == WordOrder::kFloat) return bits < 0 ? -(bits & INT64_MAX) : bits;
  return kWordOrder<T> == WordOrder::kUnsigned ? bits ^ INT64_MIN : bits;
}

// Turns unsigned words into signed order, or back. Sync: finished on return.
__aicore__ inline void FlipUnsignedWords(WordOrder order, const Words& keys, uint32_t planeGap, uint32_t count) {
  FlipTopBit(keys, keys, count);
  if (order == WordOrder::kUnsigned) FlipTopBit(keys[planeGap], keys[planeGap], count);
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel
