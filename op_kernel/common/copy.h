// Copies between global memory and the unified buffer, of any length, alignment and stride. All sizes are bytes.
#pragma once

#include "basics.h"

namespace ascend_reduce::kernel {

// Equal runs of bytes. Pitches go from start to start, and `ubPitch` is whole blocks; one run needs neither.
// In the buffer, the bytes between the end of a run and its next block are garbage.
struct Runs {
  uint32_t count;
  uint32_t bytes;
  uint64_t gmPitch;
  uint32_t ubPitch;
};

__aicore__ inline Runs Contiguous(uint32_t bytes) { return {1, bytes, 0, 0}; }

enum class CopyDirection : uint8_t { kBuffer, kGlobal };

template <CopyDirection kToward>
__aicore__ inline void CopyRuns(const Bytes& local, GM_ADDR global, Runs runs) {
  if (runs.gmPitch == runs.bytes && runs.ubPitch == runs.bytes) runs = Contiguous(runs.count * runs.bytes);
  const uint64_t gap = runs.gmPitch - runs.bytes;
  const bool strided = runs.count > 1 && gap <= kMaxGapBytes;
  const uint32_t batch = strided ? kMaxBursts : 1;
  const uint32_t gmGap = strided ? static_cast<uint32_t>(gap) : 0;
  const uint32_t ubGap = strided ? (runs.ubPitch - runs.bytes) / kBlockBytes : 0;
  for (uint32_t run = 0; run < runs.count; run += batch) {
    const auto bursts = static_cast<uint16_t>(ScalarMin(runs.count - run, batch));
    AscendC::GlobalTensor<uint8_t> memory;
    memory.SetGlobalBuffer(global + run * runs.gmPitch);
    if constexpr (kToward == CopyDirection::kBuffer) {
      AscendC::DataCopyPad(local[run * runs.ubPitch], memory,
                           AscendC::DataCopyExtParams{bursts, runs.bytes, gmGap, ubGap, 0},
                           AscendC::DataCopyPadExtParams<uint8_t>{false, 0, 0, 0});
    } else {
      AscendC::DataCopyPad(memory, local[run * runs.ubPitch],
                           AscendC::DataCopyExtParams{bursts, runs.bytes, ubGap, gmGap, 0});
    }
  }
}

// Copies `bytes` contiguous bytes of global memory, which the buffer holds in pieces of `piece` bytes, `ubPitch`
// apart. The last piece may be short.
template <CopyDirection kToward>
__aicore__ inline void CopyPieces(const Bytes& local, GM_ADDR global, uint32_t bytes, uint32_t piece,
                                  uint32_t ubPitch) {
  const uint32_t whole = piece == ubPitch ? 0 : bytes / piece;
  const uint32_t done = whole * piece;
  CopyRuns<kToward>(local, global, {whole, piece, piece, ubPitch});
  if (done < bytes) CopyRuns<kToward>(local[whole * ubPitch], global + done, Contiguous(bytes - done));
}

// Sync: none. These are for the slots of a stream, or for a caller that orders the pipes itself.
__aicore__ inline void CopyIn(const Bytes& dst, GM_ADDR src, const Runs& runs) {
  CopyRuns<CopyDirection::kBuffer>(dst, src, runs);
}

__aicore__ inline void CopyOut(GM_ADDR dst, const Bytes& src, const Runs& runs) {
  CopyRuns<CopyDirection::kGlobal>(src, dst, runs);
}

}  // namespace ascend_reduce::kernel
