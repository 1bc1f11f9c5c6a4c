// Arithmetic on int32 positions and offsets, and tables of them. `dst` may be one of the sources.
#pragma once

#include "../scratch.h"
#include "scratch.h"

namespace ascend_reduce::kernel {

__aicore__ inline void AddLanes(const Ints& dst, const Ints& a, const Ints& b, uint32_t count) {
  Add(dst, a, b, count);
  PipeBarrier<PIPE_V>();
}

__aicore__ inline void SubtractLanes(const Ints& dst, const Ints& a, const Ints& b, uint32_t count) {
  Sub(dst, a, b, count);
  PipeBarrier<PIPE_V>();
}

__aicore__ inline void AddScalar(const Ints& dst, const Ints& src, int32_t addend, uint32_t count) {
  Adds(dst, src, addend, count);
  PipeBarrier<PIPE_V>();
}

__aicore__ inline void MultiplyBy(const Ints& dst, const Ints& src, int32_t factor, uint32_t count) {
  Muls(dst, src, factor, count);
  PipeBarrier<PIPE_V>();
}

__aicore__ inline void LimitTo(const Ints& dst, const Ints& src, int32_t limit, uint32_t count) {
  Mins(dst, src, limit, count);
  PipeBarrier<PIPE_V>();
}

// Both shifts treat the lanes as unsigned.
__aicore__ inline void ShiftUp(const Ints& dst, const Ints& src, uint32_t bits, uint32_t count) {
  ShiftLeft(As<uint32_t>(dst), As<uint32_t>(src), bits, count);
  PipeBarrier<PIPE_V>();
}

__aicore__ inline void ShiftDown(const Ints& dst, const Ints& src, uint32_t bits, uint32_t count) {
  ShiftRight(As<uint32_t>(dst), As<uint32_t>(src), bits, count);
  PipeBarrier<PIPE_V>();
}

// dst = base + factor x src. It takes `count` lanes of scratch.
__aicore__ inline void AddMultiple(const Ints& dst, const Ints& base, const Ints& src, int32_t factor, uint32_t count,
                                   Scratch scratch) {
  const Ints product = scratch.Take<int32_t>(count);
  MultiplyBy(product, src, factor, count);
  AddLanes(dst, base, product, count);
}

// dst = src / divisor, rounded down, for 0 <= src < kDividendLimit. The vector pipe cannot divide integers, so this
// multiplies by 2^shift / divisor, rounded up, and shifts back. For example, x / 3 is (x * 43691) >> 17.
__aicore__ inline void DivideBy(const Ints& dst, const Ints& src, uint32_t divisor, uint32_t count) {
  uint32_t shift = kDividendBits;
  while ((1U << (shift - kDividendBits)) < divisor) ++shift;
  MultiplyBy(dst, src, static_cast<int32_t>(CeilDiv(uint64_t{1} << shift, divisor)), count);
  ShiftDown(dst, dst, shift, count);
}

// Continues a table whose first `period` entries are set, up to `count` entries: entry i + period = entry i + step.
// `period` is whole blocks.
template <class Lane>
__aicore__ inline void ExtendTable(const LocalTensor<Lane>& table, uint32_t period, uint32_t count, int32_t step) {
  for (uint32_t done = period; done < count; done *= 2, step *= 2) {
    Adds(table[done], table, static_cast<Lane>(step), ScalarMin(done, count - done));
    PipeBarrier<PIPE_V>();
  }
}

// Fills a table of int16 or int32 with first, first + step, first + 2 x step and so on, for at least one block.
// Sync: the scalar pipe writes the first block, so no other pipe may be using it.
template <class Lane>
__aicore__ inline void Iota(const LocalTensor<Lane>& table, uint32_t count, uint32_t step = 1, uint32_t first = 0) {
  // CreateVecIndex would store single lanes, and then go on one block at a time.
  constexpr uint32_t kLanesEach = sizeof(uint64_t) / sizeof(Lane);
  for (uint32_t lane = 0; lane < kBlockLanes<Lane>; lane += kLanesEach) {
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < kLanesEach; ++i) lanes |= uint64_t{first + (lane + i) * step} << (64 / kLanesEach * i);
    As<uint64_t>(table).SetValue(lane / kLanesEach, lanes);
  }
  SYNC_PIPES(S_V);
  ExtendTable(table, kBlockLanes<Lane>, count, static_cast<int32_t>(step * kBlockLanes<Lane>));
}

}  // namespace ascend_reduce::kernel
