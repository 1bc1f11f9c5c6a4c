// Copies between global memory and the unified buffer, of any length, alignment and stride. All sizes are bytes.
// Sync: the caller orders these copies with the other pipes, usually through a DoubleBuffer.
#pragma once

#include "basics.h"

namespace ascend_reduce::kernel {

// Pieces of memory of equal length. A pitch goes from the start of one burst to the start of the next, and `ubPitch` is
// whole blocks. In the unified buffer, the bytes from the end of a burst to the end of its block are uninitialized.
struct Bursts {
  uint32_t count;
  uint32_t bytes;
  uint64_t gmPitch;
  uint32_t ubPitch;
};

__aicore__ inline Bursts Contiguous(uint32_t bytes) { return {1, bytes, 0, 0}; }

enum class CopyDirection : uint8_t { kIn, kOut };

template <CopyDirection kDirection>
__aicore__ inline void CopyBursts(const Bytes& local, GM_ADDR global, Bursts bursts) {
  if (bursts.gmPitch == bursts.bytes && bursts.ubPitch == bursts.bytes)
    bursts = Contiguous(bursts.count * bursts.bytes);
  const uint64_t gap = bursts.gmPitch - bursts.bytes;
  const bool strided = bursts.count > 1 && gap <= kMaxGapBytes;
  const uint32_t batch = strided ? kMaxBursts : 1;
  const uint32_t gmGap = strided ? static_cast<uint32_t>(gap) : 0;
  const uint32_t ubGap = strided ? (bursts.ubPitch - bursts.bytes) / kBlockBytes : 0;
  for (uint32_t done = 0; done < bursts.count; done += batch) {
    const auto count = static_cast<uint16_t>(ScalarMin(bursts.count - done, batch));
    GlobalTensor<uint8_t> memory;
    memory.SetGlobalBuffer(global + done * bursts.gmPitch);
    if constexpr (kDirection == CopyDirection::kIn) {
      DataCopyPad(local[done * bursts.ubPitch], memory, DataCopyExtParams{count, bursts.bytes, gmGap, ubGap, 0},
                  DataCopyPadExtParams<uint8_t>{false, 0, 0, 0});
    } else {
      DataCopyPad(memory, local[done * bursts.ubPitch], DataCopyExtParams{count, bursts.bytes, ubGap, gmGap, 0});
    }
  }
}

__aicore__ inline void CopyIn(const Bytes& dst, GM_ADDR src, const Bursts& bursts) {
  CopyBursts<CopyDirection::kIn>(dst, src, bursts);
}

__aicore__ inline void CopyOut(GM_ADDR dst, const Bytes& src, const Bursts& bursts) {
  CopyBursts<CopyDirection::kOut>(src, dst, bursts);
}

// Copies `bytes` contiguous bytes of global memory. The unified buffer holds them in strips of `stripBytes`, which are
// `ubPitch` apart. The last strip may be short.
template <CopyDirection kDirection>
__aicore__ inline void CopyStrips(const Bytes& local, GM_ADDR global, uint32_t bytes, uint32_t stripBytes,
                                  uint32_t ubPitch) {
  const uint32_t whole = stripBytes == ubPitch ? 0 : bytes / stripBytes;
  const uint32_t done = whole * stripBytes;
  CopyBursts<kDirection>(local, global, {whole, stripBytes, stripBytes, ubPitch});
  if (done < bytes) CopyBursts<kDirection>(local[whole * ubPitch], global + done, Contiguous(bytes - done));
}

}  // namespace ascend_reduce::kernel
