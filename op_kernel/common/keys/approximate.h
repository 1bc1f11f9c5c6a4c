// Float keys for 32- and 64-bit integers and for double. They keep the order but may merge neighbours, so the true
// winner always has the best key, and whatever has a worse key can be ruled out.
#pragma once

#include "../../arg_min_max/keys.h"

namespace ascend_reduce::kernel::arg {

template <class T>
constexpr bool kHasRoundedKeys = sizeof(T) >= 4 && !kIsSame<T, float>;

// Two for the types whose key stands for the high word, and lies in its place.
template <class T>
constexpr uint32_t kRoundedStride = kIsSame<T, double> || kIsSame<T, uint64_t> ? 2 : 1;

// Whether keys of a magnitude below kExactIntegers merge nothing.
template <class T>
constexpr bool kHasExactKeys = kIsSame<T, int32_t> || kIsSame<T, int64_t>;

// The keys of `count` elements. A double's high word is ordered like a float with the same bits, except that NaN,
// infinities and the very largest numbers all look like NaN. Sync: finished on return.
template <class T>
__aicore__ inline LocalTensor<float> RoundKeys(const Bytes& elements, uint32_t count, const Buffers& buffers) {
  constexpr auto kDown = AscendC::RoundMode::CAST_FLOOR;
  if constexpr (kIsSame<T, double>) {
    return As<float>(elements);
  } else {
    const LocalTensor<float> keys = buffers.Get<float>(kArgKeys);
    if constexpr (kHasExactKeys<T>) {
      AscendC::Cast(keys, As<T>(elements), kDown, count);
    } else {
      ShiftDown(As<int32_t>(keys), As<int32_t>(elements), 1, count * kRoundedStride<T>);
      AscendC::Cast(keys, As<int32_t>(keys), kDown, count * kRoundedStride<T>);
    }
    AscendC::PipeBarrier<PIPE_V>();
    return keys;
  }
}

}  // namespace ascend_reduce::kernel::arg
