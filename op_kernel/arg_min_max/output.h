// The way out of a pass: winners and their positions go to the outputs, or to the workspace for a merge.
#pragma once

#include "../common/copy.h"
#include "goal.h"

namespace ascend_reduce::kernel::arg {

// Winners that are adjacent in global memory, from `first` on. The buffer holds them in runs of `width`.
struct Batch {
  uint64_t first;
  uint32_t runs;
  uint32_t width;
  uint32_t pitch;

  __aicore__ uint32_t Lanes() const { return (runs - 1) * pitch + width; }
  __aicore__ Runs Of(uint32_t bytes) const { return {runs, width * bytes, width * bytes, pitch * bytes}; }
};

class Results {
 public:
  __aicore__ Results(GM_ADDR values, GM_ADDR indices, uint32_t elementBytes, uint32_t indexBytes)
      : values_(values), indices_(indices), elementBytes_(elementBytes), indexBytes_(indexBytes) {}

  // For a merge, whose positions name parts of `scan`: the index is then that part's own winner, from `positions`.
  // Batches must be one run.
  __aicore__ void LookUpIn(const ArgPass& scan, GM_ADDR positions) {
    scan_ = &scan;
    partPositions_ = positions;
  }

  // Holds the vector pipe until the last batch has left its buffers.
  __aicore__ void Reclaim() const {
    if (written_) SYNC_PIPES(MTE3_V);
  }

  // Sync: `positions` is finished. Call Reclaim before either source is written again.
  __aicore__ void Write(const Bytes& elements, const Positions& positions, const Batch& batch, const Buffers& buffers) {
    Bytes indices = buffers.Get(kArgIndices);
    if (scan_ == nullptr) {
      indices = AsIndices(indices, positions, batch.Lanes(), indexBytes_);
      SYNC_PIPES(V_MTE3);
    } else {
      LookUp(indices, positions, batch, buffers.Get<int32_t>(kArgFetched));
    }
    CopyOut(values_ + batch.first * elementBytes_, elements, batch.Of(elementBytes_));
    CopyOut(indices_ + batch.first * indexBytes_, indices, batch.Of(indexBytes_));
    written_ = true;
  }

 private:
  // On the scalar pipe, which has 64-bit arithmetic. An axis is split only where outputs are few for the work.
  __aicore__ void LookUp(const Bytes& indices, const Positions& parts, const Batch& batch,
                         const Positions& fetched) const {
    constexpr uint32_t kPitch = kBlockLanes<int32_t>;
    SYNC_PIPES(V_S);
    for (uint32_t i = 0; i < batch.width; ++i) {
      const uint64_t slab = (batch.first + i) / scan_->inner;
      const uint64_t column = (batch.first + i) % scan_->inner;
      const uint64_t place = (slab * scan_->parts + parts.GetValue(i)) * scan_->inner + column;
      CopyIn(As<uint8_t>(fetched[i * kPitch]), partPositions_ + place * sizeof(int32_t), Contiguous(sizeof(int32_t)));
    }
    SYNC_PIPES(MTE2_S);
    for (uint32_t i = 0; i < batch.width; ++i) {
      const uint64_t index = PartOf(*scan_, parts.GetValue(i)).origin + fetched.GetValue(i * kPitch);
      if (indexBytes_ == sizeof(int32_t)) {
        As<int32_t>(indices).SetValue(i, static_cast<int32_t>(index));
      } else {
        As<int64_t>(indices).SetValue(i, static_cast<int64_t>(index));
      }
    }
    SYNC_PIPES(S_MTE3);
  }

  GM_ADDR values_;
  GM_ADDR indices_;
  uint32_t elementBytes_;
  uint32_t indexBytes_;
  const ArgPass* scan_ = nullptr;
  GM_ADDR partPositions_ = nullptr;
  bool written_ = false;
};

}  // namespace ascend_reduce::kernel::arg
