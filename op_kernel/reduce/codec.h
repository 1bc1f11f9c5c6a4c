// Turns elements into the keys that a reduction works on, and the winning keys back into elements.
#pragma once

#include "../common/keys/words.h"
#include "../common/tile/fill.h"

namespace ascend_reduce::kernel::reduce {

// A type of up to 32 bits has its lanes as keys, and a 64-bit integer has its word keys.
//
// A double keeps its bits, which costs less than ToDoubleKeys does, and Int64MinMax knows their order. The greatest
// key always wins: for a minimum the sign is flipped, and every NaN gets the greatest high word.
template <class T>
class Codec {
 public:
  using Lane = LaneOf<T>;
  using Keys = Planes<Lane>;

  __aicore__ explicit Codec(Order order) : order_(order) {}

  __aicore__ Order KeyOrder() const { return kIsDouble ? MaxOrder() : order_; }

  // Fills `count` keys with the one that never beats another.
  __aicore__ void FillIdentity(const Keys& keys, uint32_t count) const {
    for (uint32_t plane = 0; plane < kPlanes; ++plane) {
      FillBits(keys[plane], kIsDouble && plane == 1 ? kDoubleMinusInfinityHigh : KeyOrder().template Identity<Lane>(),
               count);
    }
  }

  // The keys of `count` elements. Unless they are the elements themselves, they take `capacity` lanes of scratch.
  __aicore__ Keys ToKeys(const Bytes& elements, uint32_t count, uint32_t capacity, Scratch& scratch) const {
    if constexpr (kPlanes == 1) {
      Scratch forLanes = scratch;
      if (!kInfo<T>.IsNative()) scratch.Take<Lane>(capacity);
      return {As<Lane>(ToLanes(kInfo<T>, elements, count, forLanes))};
    } else {
      const Keys keys = scratch.TakePlanes<Lane>(kPlanes, capacity);
      SplitWords(keys, elements, count, scratch);
      FlipUnsignedWords(keys, count, FlipsHighWords());
      if constexpr (kIsDouble) LetNansWin(keys, count, scratch);
      return keys;
    }
  }

  // Where to put the keys of up to `capacity` results that are bound for `slot`.
  __aicore__ Keys ResultKeys(const Bytes& slot, uint32_t capacity, Scratch& scratch) const {
    return kInfo<T>.IsNative() ? Keys{As<Lane>(slot)} : scratch.TakePlanes<Lane>(kPlanes, capacity);
  }

  // Turns the keys from ResultKeys into elements in `slot`. It overwrites the keys. Any true bool becomes 1.
  __aicore__ void FromKeys(const Bytes& slot, const Keys& keys, uint32_t count, Scratch scratch) const {
    if constexpr (kPlanes == 2) {
      FlipUnsignedWords(keys, count, FlipsHighWords());
      JoinWords(slot, keys, count, scratch);
    } else if constexpr (!kInfo<T>.IsNative()) {
      if constexpr (kInfo<T>.IsBool()) ClampBools(keys.low, keys.low, count);
      FromLanes(kInfo<T>, slot, As<uint8_t>(keys.low), count);
    }
  }

 private:
  static constexpr uint32_t kPlanes = kInfo<T>.Planes();
  static constexpr bool kIsDouble = kInfo<T>.IsDouble();

  __aicore__ bool FlipsHighWords() const { return kIsDouble ? !order_.max : kInfo<T>.IsUnsigned(); }

  __aicore__ static void LetNansWin(const Keys& keys, uint32_t count, Scratch scratch) {
    const Bytes isNumber = scratch.TakeMask(count);
    MarkDoubleNumbers(isNumber, keys[0], keys[1], count, scratch);
    SelectOrBits(keys[1], isNumber, keys[1], INT32_MAX, count);
    PipeBarrier<PIPE_V>();
  }

  Order order_;
};

}  // namespace ascend_reduce::kernel::reduce
