// Turns elements into the keys and values that key_info.h lists, and values back into elements.
#pragma once

#include "../common/keys/approximate.h"
#include "../common/tile/reduce_horizontal.h"
#include "key_info.h"

namespace ascend_reduce::kernel::arg {

template <class T>
using KeyOf =
    Conditional<KeyLaneOf(kInfo<T>).IsInteger(), int32_t, Conditional<KeyLaneOf(kInfo<T>).bytes == 2, half, float>>;
template <class T>
using ValueOf = Conditional<ValueLaneBytes(kInfo<T>) == 2, half, KeyOf<T>>;

template <class T>
struct KeyTile {
  Planes<KeyOf<T>> keys;
  Planes<ValueOf<T>> values;
};

// The keys and values of `count` elements, in scratch unless they are the elements themselves. The keys are readable
// for `capacity` lanes.
template <class T>
__aicore__ inline KeyTile<T> ToKeyTile(Order order, const Bytes& elements, uint32_t count, uint32_t capacity,
                                       Scratch& scratch) {
  using Key = KeyOf<T>;
  constexpr ElementInfo kType = kInfo<T>;
  KeyTile<T> tile;
  if constexpr (kType.Planes() == 2) {
    tile.keys = tile.values = ToWords(elements, capacity, scratch);
    if constexpr (kType.IsDouble())
      tile.keys = ToDoubleKeys(order, tile.values, capacity, scratch);
    else
      FlipUnsignedWords(tile.keys, capacity, kType.IsUnsigned());
    return tile;
  } else if constexpr (kType.IsBool()) {
    tile.values.low = As<half>(ToLanes(kType, elements, count, scratch));
    tile.keys.low = scratch.Take<half>(count);
    ClampBools(tile.keys.low, tile.values.low, count);
  } else {
    if constexpr (kInfo<Key>.IsFloat32())
      tile.keys.low = ToApproximateKeys(kType, elements, count, scratch);
    else
      tile.keys.low = As<Key>(ToLanes(kType, elements, count, scratch));
    tile.values.low = HasSeparateValues(kType) ? As<ValueOf<T>>(elements) : As<ValueOf<T>>(tile.keys.low);
  }
  if (!KeysAreElements(kType)) scratch.Take<Key>(capacity - count);
  return tile;
}

// Writes the elements that `count` values stand for. It may overwrite the values.
template <class T>
__aicore__ inline void FromValues(const Bytes& elements, const Planes<ValueOf<T>>& values, uint32_t count,
                                  Scratch scratch) {
  constexpr ElementInfo kType = kInfo<T>;
  if constexpr (kType.Planes() == 2) {
    if constexpr (!kType.IsDouble()) FlipUnsignedWords(values, count, kType.IsUnsigned());
    JoinWords(elements, values, count, scratch);
  } else if constexpr (kType.bytes == 2 && kType.IsInteger()) {
    Cast(As<int16_t>(elements), values.low, RoundMode::CAST_RINT, count);
    PipeBarrier<PIPE_V>();
    if constexpr (kType.IsUnsigned()) FromLanes(kType, elements, elements, count);
  } else {
    FromLanes(kType.bytes == 2 ? kInfo<half> : kType, elements, As<uint8_t>(values.low), count);
  }
}

// Max, Min and the reductions give the exact bits of a winner only if it is neither NaN nor zero. This tells whether
// all keys are such numbers, from their least magnitude. Sync: the scalar pipe waits for the answer.
template <class Key>
__aicore__ inline bool AllNonzeroNumbers(const LocalTensor<Key>& keys, uint32_t count, Scratch scratch) {
  const LocalTensor<Key> magnitudes = scratch.Take<Key>(count);
  Abs(magnitudes, keys, count);
  PipeBarrier<PIPE_V>();
  const auto least = ReduceToScalar(MinOrder(), magnitudes, count, scratch);
  return least > 0 && least <= MinOrder().Identity<Key>();
}

}  // namespace ascend_reduce::kernel::arg
