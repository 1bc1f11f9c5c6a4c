// Each element type as keys that Compare takes, and as values that give the element back bit for bit.
#pragma once

#include "../common/keys/words.h"
#include "../common/tile/masks.h"

namespace ascend_reduce::kernel::arg {

// Most keys can be turned back into their elements, so they are the values too.
template <class K, bool kNan, uint32_t kPlaneCount = 1, class V = K, bool kApart = false>
struct KeysAs {
  using Key = K;
  using Value = V;
  static constexpr bool kHasNan = kNan;
  static constexpr uint32_t kPlanes = kPlaneCount;  // two for 64 bits: the low words, then the high words
  static constexpr bool kValuesApart = kApart;
};

template <class T>
struct Keys : KeysAs<LaneOf<T>, false> {};  // 8- and 32-bit integers
template <>
struct Keys<half> : KeysAs<half, true> {};
template <>
struct Keys<float> : KeysAs<float, true> {};
template <>
struct Keys<int16_t> : KeysAs<float, false> {};
template <>
struct Keys<uint16_t> : KeysAs<float, false> {};
template <>
struct Keys<int64_t> : KeysAs<int32_t, false, 2> {};
template <>
struct Keys<uint64_t> : KeysAs<int32_t, false, 2> {};
template <>
struct Keys<bfloat16_t> : KeysAs<float, true, 1, half, true> {};  // Cast may change the bits of a NaN
template <>
struct Keys<bool> : KeysAs<half, false, 1, half, true> {};  // all nonzero bytes have one key
template <>
struct Keys<double> : KeysAs<int32_t, false, 2, int32_t, true> {};  // so have both zeros, and all NaNs

// The lanes of one or two planes.
template <class Lane>
struct Planes {
  LocalTensor<Lane> low;
  uint32_t gap;

  __aicore__ LocalTensor<Lane> operator[](uint32_t plane) const { return low[plane * gap]; }
};

template <class T>
struct Tile {
  Planes<typename Keys<T>::Key> keys;
  Planes<typename Keys<T>::Value> values;
};

// Keys for doubles: the magnitude as a 64-bit integer, negated for a negative value, which merges the two zeros.
// Every NaN gets one key that beats all others. Sync: finished on return.
__aicore__ inline void DoubleKeys(const Planes<int32_t>& keys, const Planes<int32_t>& words, uint32_t count, bool max,
                                  const Buffers& buffers) {
  constexpr int32_t kInfinity = 0x7FF00000;
  constexpr auto kEqual = AscendC::CMPMODE::EQ;
  const auto lanes = static_cast<int32_t>(count);
  const Planes<int32_t> spare{buffers.Get<int32_t>(kArgSpare), keys.gap};
  const Bytes lowIsZero = buffers.Mask(0);
  const Bytes positive = buffers.Mask(1);
  const Bytes number = buffers.Mask(2);

  AscendC::CompareScalar(lowIsZero, words[0], int32_t{0}, kEqual, RoundUp(count, kRepeatLanes<int32_t>));
  AscendC::ShiftLeft(As<uint32_t>(spare[0]), As<uint32_t>(words[1]), uint32_t{1}, lanes);
  AscendC::Muls(keys[0], words[0], int32_t{-1}, lanes);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::ShiftRight(As<uint32_t>(keys[1]), As<uint32_t>(spare[0]), uint32_t{1}, lanes);
  AscendC::PipeBarrier<PIPE_V>();
  CompareLanes(positive, keys[1], words[1], kEqual, count);
  AscendC::Adds(spare[0], keys[1], int32_t{1}, lanes);
  AscendC::PipeBarrier<PIPE_V>();
  // The high word, rounded up: what negation needs. Negated, it is below that of -inf for NaN alone.
  Choose(spare[0], lowIsZero, keys[1], spare[0], count);
  Choose(keys[0], positive, words[0], keys[0], count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Muls(spare[1], spare[0], int32_t{-1}, lanes);
  AscendC::Adds(keys[0], keys[0], INT32_MIN, lanes);
  AscendC::PipeBarrier<PIPE_V>();
  Choose(keys[1], positive, keys[1], spare[1], count);
  AscendC::Maxs(spare[0], spare[1], -kInfinity, lanes);
  AscendC::PipeBarrier<PIPE_V>();
  CompareLanes(number, spare[0], spare[1], kEqual, count);
  AscendC::PipeBarrier<PIPE_V>();
  ChooseOr(keys[0], number, keys[0], 0, count);
  ChooseOr(keys[1], number, keys[1], max ? INT32_MAX : INT32_MIN, count);
  AscendC::PipeBarrier<PIPE_V>();
}

// The keys and values of `count` elements, which are only read. Sync: finished on return.
template <class T>
__aicore__ inline Tile<T> Encode(const Bytes& elements, uint32_t count, uint32_t gap, SearchMode goal,
                                 const Buffers& buffers) {
  using Key = typename Keys<T>::Key;
  const Planes<Key> keys{buffers.Get<Key>(kArgKeys), gap};
  if constexpr (kIsSame<T, double>) {
    const Planes<int32_t> words{buffers.Get<int32_t>(kArgValues), gap};
    SplitWords(words.low, gap, elements, count, buffers.Get<int32_t>(kArgSpare));
    DoubleKeys(keys, words, count, goal.max, buffers);
    return {keys, words};
  } else if constexpr (Keys<T>::kPlanes == 2) {
    SplitWords(keys.low, gap, elements, count, buffers.Get<int32_t>(kArgSpare));
    FlipUnsignedWords(kWordOrder<T>, keys.low, gap, count);
    return {keys, keys};
  } else if constexpr (kIsSame<T, bool>) {
    const auto bytes = Widen<uint8_t>(buffers.Get<half>(kArgValues), elements, count);
    ClampBools(keys.low, bytes, count);
    return {keys, {bytes, gap}};
  } else if constexpr (kIsSame<T, bfloat16_t>) {
    return {{Widen<T>(keys.low, elements, count), gap}, {As<half>(elements), gap}};
  } else if constexpr (kIsSame<LaneOf<T>, int16_t>) {
    const auto lanes = Widen<T>(buffers.Get<int16_t>(kArgSpare), elements, count);
    AscendC::Cast(keys.low, lanes, AscendC::RoundMode::CAST_NONE, count);
    AscendC::PipeBarrier<PIPE_V>();
    return {keys, keys};
  } else {
    const Planes<Key> lanes{Widen<T>(keys.low, elements, count), gap};
    return {lanes, lanes};
  }
}

// The elements that `count` values stand for. The values may be lost. Sync: a copy out needs V_MTE3.
template <class T>
__aicore__ inline Bytes Decode(const Planes<typename Keys<T>::Value>& values, uint32_t count, const Buffers& buffers) {
  const Bytes elements = buffers.Get(kArgElements);
  if constexpr (Keys<T>::kPlanes == 2) {
    if constexpr (!kIsSame<T, double>) FlipUnsignedWords(kWordOrder<T>, values.low, values.gap, count);
    JoinWords(elements, values.low, values.gap, count, buffers.Get<int32_t>(kArgSpare));
  } else if constexpr (sizeof(T) == 1) {
    Narrow<typename Element<T>::Stored>(elements, values.low, count);
  } else if constexpr (kIsSame<LaneOf<T>, int16_t>) {
    AscendC::Cast(As<int16_t>(elements), values.low, AscendC::RoundMode::CAST_RINT, count);
    if constexpr (kIsSame<T, uint16_t>) {
      AscendC::PipeBarrier<PIPE_V>();
      Narrow<T>(elements, As<int16_t>(elements), count);
    }
  } else if constexpr (kIsSame<T, uint32_t>) {
    Narrow<T>(elements, values.low, count);
  } else {
    return As<uint8_t>(values.low);
  }
  return elements;
}

}  // namespace ascend_reduce::kernel::arg
