// Copies many short bursts. Calling memcpy for each would take longer than moving its bytes.
#include <algorithm>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

using Bytes = Vec<int8_t>;

// The stores between the first and the last are aligned, so none of them crosses a cache line.
ASCEND_SIM_INLINE void CopyBurst(uint8_t* dst, const uint8_t* src, uint32_t bytes, ptrdiff_t ahead) {
  if (bytes < kWidth) {
    PrefetchLine(src + ahead);
    return CopyFew(dst, src, bytes);
  }
  const uint32_t last = bytes - kWidth;
  PrefetchLine(src + ahead);
  Store(dst, Load<Bytes>(src));
  for (auto at = static_cast<uint32_t>(kWidth - (reinterpret_cast<uintptr_t>(dst) % kWidth)); at < last; at += kWidth) {
    PrefetchLine(src + ahead + at);
    Store(dst + at, Load<Bytes>(src + at));
  }
  PrefetchLine(src + ahead + last);
  Store(dst + last, Load<Bytes>(src + last));
}

// `Pad` is void if there is no padding. Padding is written first, in whole blocks, and the data then overwrites a part
// of it.
template <class Pad>
void CopyBursts(BurstWork work) {
  const uint32_t firstPadded = (work.leftBytes + work.dataBytes) / kBlock * kBlock;
  for (; work.bursts != 0; --work.bursts, work.dst += work.dstPitch, work.src += work.srcPitch) {
    if constexpr (!std::is_void_v<Pad>) {
      using V = Vec<Pad, std::min(kWidth, kBlock) / sizeof(Pad)>;
      const V pad = V{} + Load<Pad>(work.pad);
      work.pad += work.padPitch;
      for (uint32_t at = 0; at < work.leftBytes; at += sizeof(V)) Store(work.dst + at, pad);
      for (uint32_t at = firstPadded; at < work.filledBytes; at += sizeof(V)) Store(work.dst + at, pad);
    }
    CopyBurst(work.dst + work.leftBytes, work.src, work.dataBytes, work.ahead);
  }
}

void Copy(const BurstWork& work) {
  if (work.filledBytes == work.dataBytes) return CopyBursts<void>(work);
  if (work.padBytes == 1) return CopyBursts<int8_t>(work);
  if (work.padBytes == 2) return CopyBursts<int16_t>(work);
  CopyBursts<int32_t>(work);
}

}  // namespace

void AddCopies(Routines& routines) { routines.copy = Copy; }

}  // namespace ascend_sim::ASCEND_SIM_SET
