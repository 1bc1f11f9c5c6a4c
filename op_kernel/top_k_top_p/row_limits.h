// Reads the k and the p of each row. Their types come from the tiling data, so they need no copies of the kernel.
#pragma once

#include "../common/copy.h"
#include "../common/keys/approximate.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_p {

struct Limits {
  int64_t k;
  float p;
};

class RowLimits {
 public:
  // `info` is the type of x, which a p of 16 bits has too.
  __aicore__ RowLimits(TPipe& pipe, ElementInfo info, GM_ADDR k, GM_ADDR p, const RowLimitsTiling& tiling)
      : pInfo_(tiling.p.bytes == kWordBytes ? kInfo<float> : info),
        k_(k),
        p_(p),
        tiling_(tiling),
        buffer_(pipe, tiling.buffer) {}

  // Rows must be asked for in rising order. The rows up to `end` are loaded ahead.
  // Sync: loads must have waited for the scalar pipe since the last call. Writing a row's result ensures that.
  __aicore__ Limits Of(uint64_t row, uint64_t end) {
    if (row >= end_) Load(row, static_cast<uint32_t>(ScalarMin(end - row, kLimitRows)));
    const auto at = static_cast<uint32_t>(row - first_);
    Limits limits{0, 1};
    if (tiling_.k.bytes == kWordBytes) limits.k = As<int32_t>(ks_).GetValue(at * tiling_.k.step);
    if (tiling_.k.bytes > kWordBytes) limits.k = As<int64_t>(ks_).GetValue(at * tiling_.k.step);
    if (tiling_.p.bytes > 0) limits.p = ps_.GetValue(at * tiling_.p.step);
    return limits;
  }

 private:
  __aicore__ void Load(uint64_t first, uint32_t rows) {
    first_ = first;
    end_ = first + rows;
    Scratch free = buffer_;
    ks_ = free.Take(kLimitRows * sizeof(int64_t));
    const Bytes ps = free.Take(kLimitRows * kWordBytes);
    LoadInput(ks_, k_, tiling_.k, rows);
    LoadInput(ps, p_, tiling_.p, rows);
    SYNC_PIPES(MTE2_V);
    ps_ = tiling_.p.bytes == 0 ? Floats() : ToApproximateKeys(pInfo_, ps, rows, free);
    SYNC_PIPES(V_S);
  }

  __aicore__ void LoadInput(const Bytes& dst, GM_ADDR src, PerRowInput input, uint32_t rows) const {
    if (input.bytes == 0) return;
    CopyIn(dst, src + first_ * input.step * input.bytes, Contiguous((input.step == 0 ? 1 : rows) * input.bytes));
  }

  ElementInfo pInfo_;
  GM_ADDR k_;
  GM_ADDR p_;
  const RowLimitsTiling& tiling_;
  Scratch buffer_;
  Bytes ks_;
  Floats ps_;
  uint64_t first_ = 0;  // The rows from `first_` to `end_` are loaded.
  uint64_t end_ = 0;
};

}  // namespace ascend_reduce::kernel::top_p
