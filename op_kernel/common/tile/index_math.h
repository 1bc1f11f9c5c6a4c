// Tables of int32 positions and offsets, and their way out as indices of either width.
#pragma once

#include "../basics.h"

namespace ascend_reduce::kernel {

using Positions = LocalTensor<int32_t>;

// Continues a table whose first `period` entries are set, up to `count`: entry i + period = entry i + step.
// `period` is whole blocks. Sync: finished on return.
__aicore__ inline void ExtendTable(const Positions& table, uint32_t period, uint32_t count, int32_t step) {
  for (uint32_t done = period; done < count; done *= 2, step *= 2) {
    AscendC::Adds(table[done], table, step, static_cast<int32_t>(ScalarMin(done, count - done)));
    AscendC::PipeBarrier<PIPE_V>();
  }
}

// first, first + step, ..., for at least a block.
// Sync: the scalar pipe starts the table, so nothing may be using it. Finished on return.
__aicore__ inline void Iota(const Positions& table, uint32_t count, int32_t step = 1, uint32_t first = 0) {
  // CreateVecIndex would store single lanes, and then go on one block at a time.
  constexpr uint32_t kSeed = kBlockLanes<int32_t>;
  for (uint32_t lane = 0; lane < kSeed; lane += 2) {
    const uint32_t even = first + lane * step;
    As<uint64_t>(table).SetValue(lane / 2, uint64_t{even + step} << 32 | even);
  }
  SYNC_PIPES(S_V);
  ExtendTable(table, kSeed, count, step * static_cast<int32_t>(kSeed));
}

// dst = src / divisor, rounded down, for 0 <= src < 2^20. `dst` may be `src`; `spare` holds `count` lanes.
// The half keeps an exact multiple clear of the rounding of the reciprocal. Sync: finished on return.
__aicore__ inline void Quotients(const Positions& dst, const Positions& src, uint32_t divisor, uint32_t count,
                                 const LocalTensor<float>& spare) {
  AscendC::Cast(spare, src, AscendC::RoundMode::CAST_NONE, count);
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Adds(spare, spare, 0.5F, static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Muls(spare, spare, 1.0F / static_cast<float>(static_cast<int32_t>(divisor)), static_cast<int32_t>(count));
  AscendC::PipeBarrier<PIPE_V>();
  AscendC::Cast(dst, spare, AscendC::RoundMode::CAST_FLOOR, count);
  AscendC::PipeBarrier<PIPE_V>();
}

// `count` positions as indices of 4 or 8 bytes: `positions` itself, or `room`, filled.
// Sync: none; a copy out needs V_MTE3.
__aicore__ inline Bytes AsIndices(const Bytes& room, const Positions& positions, uint32_t count, uint32_t indexBytes) {
  if (indexBytes == sizeof(int32_t)) return As<uint8_t>(positions);
  AscendC::Cast(As<int64_t>(room), positions, AscendC::RoundMode::CAST_NONE, count);
  return room;
}

}  // namespace ascend_reduce::kernel
