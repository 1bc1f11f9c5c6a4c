// 64-bit elements as keys for WordPicker: two planes of signed words, ordered by the high word and then the low.
// Counts are rounded up to kSplitGranule, and `spare` holds as many elements. Sync: finished on return.
#pragma once

#include "element.h"
#include "transpose.h"

namespace ascend_reduce::kernel {

using Words = LocalTensor<int32_t>;

enum class WordOrder : uint8_t { kSigned, kUnsigned, kFloat };

template <class T>
constexpr WordOrder kWordOrder = WordOrder::kFloat;
template <>
inline constexpr WordOrder kWordOrder<int64_t> = WordOrder::kSigned;
template <>
inline constexpr WordOrder kWordOrder<uint64_t> = WordOrder::kUnsigned;

struct WordPair {
  int32_t low;
  int32_t high;
};

// The key that never beats anything: for floats, that of an infinity.
template <class Direction>
__aicore__ inline WordPair WorstKey(WordOrder order) {
  constexpr int32_t kInfinity = 0x7FF00000;
  constexpr int32_t kWorst = LaneTraits<int32_t>::kWorst<Direction>;
  if (order != WordOrder::kFloat) return {kWorst, kWorst};
  return {~kWorst, Direction::kIsMax ? ~kInfinity : kInfinity};
}

// Sets `high` to `source`, then inverts both planes where `signs` is -1 and not 0. There is no Xor; ~x is -x - 1.
__aicore__ inline void InvertWhere(const Words& low, const Words& high, const Words& source, const Words& signs,
                                   int32_t count) {
  AscendC::Add(high, signs, signs, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Adds(high, high, 1, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Mul(low, low, high, count);
  AscendC::Mul(source, source, high, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Add(low, low, signs, count);
  AscendC::Add(high, source, signs, count);
  AscendC::PipeBarrier<PIPE_V>();
}

// A float's key is its magnitude, inverted if it is negative. A NaN takes whichever sign makes it win.
// `low` has had its top bit flipped.
template <class Direction>
__aicore__ inline void FloatsToKeys(const Words& low, const Words& high, int32_t count, const Words& spare) {
  const Words magnitude = spare;
  const Words signs = spare[count];
  FlipTopBit(magnitude, high, count);
  AscendC::Mins(signs, low, INT32_MIN + 1, count);  // the lowest integer, plus 1 if the low word has any bit set
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Max(magnitude, high, magnitude, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Add(signs, magnitude, signs, count);
  AscendC::PipeBarrier<PIPE_V>();
  // An infinity now gives -0x100000 and a NaN more. Make the result negative for numbers (max) or for NaNs (min).
  AscendC::Adds(signs, signs, Direction::kIsMax ? 0xFFFFF : 0x100000, count);
  AscendC::PipeBarrier<PIPE_V>();
  if constexpr (!Direction::kIsMax) {
    AscendC::Muls(signs, signs, -1, count);
    AscendC::PipeBarrier<PIPE_V>();
  }
  Direction::Better(signs, high, signs, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::ShiftRight(signs, signs, 31, count);
  AscendC::PipeBarrier<PIPE_V>();
  InvertWhere(low, high, magnitude, signs, count);
}

// Sync: `high` is finished only after the next barrier.
__aicore__ inline void KeysToFloats(const Words& low, const Words& high, int32_t count, const Words& spare) {
  const Words key = spare;
  const Words signs = spare[count];
  AscendC::Adds(key, high, 0, count);
  AscendC::ShiftRight(signs, high, 31, count);
  AscendC::PipeBarrier<PIPE_V>();
  InvertWhere(low, high, key, signs, count);
  AscendC::Muls(signs, signs, INT32_MIN, count);  // the product wraps to the sign bit
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Add(high, high, signs, count);
}

// Turns unsigned words into signed order, or back.
__aicore__ inline void FlipUnsignedWords(WordOrder order, const Words& keys, uint32_t planeGap, uint32_t count) {
  FlipTopBit(keys, keys, count);
  if (order == WordOrder::kUnsigned) FlipTopBit(keys[planeGap], keys[planeGap], count);
  AscendC::PipeBarrier<PIPE_V>();
}

// With `anyOrder`, keys may change places within each granule.
template <class Direction>
__aicore__ inline void ToKeys(WordOrder order, const Words& keys, uint32_t planeGap, const Bytes& src, uint32_t count,
                              const Words& spare, bool anyOrder = false) {
  const uint32_t whole = RoundUp(count, kSplitGranule);
  if (anyOrder) {
    SplitWordsInAnyOrder(keys, planeGap, src, whole);
  } else {
    SplitWords(keys, planeGap, src, whole, spare);
  }
  FlipUnsignedWords(order, keys, planeGap, whole);
  if (order == WordOrder::kFloat) FloatsToKeys<Direction>(keys, keys[planeGap], whole, spare);
}

// The inverse of ToKeys, but for a NaN's sign. The keys are lost.
__aicore__ inline void FromKeys(WordOrder order, const Bytes& dst, const Words& keys, uint32_t planeGap, uint32_t count,
                                const Words& spare) {
  const uint32_t whole = RoundUp(count, kSplitGranule);
  if (order == WordOrder::kFloat) KeysToFloats(keys, keys[planeGap], whole, spare);
  FlipUnsignedWords(order, keys, planeGap, whole);
  JoinWords(dst, keys, planeGap, whole, spare);
}

}  // namespace ascend_reduce::kernel
