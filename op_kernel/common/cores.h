// How work is shared among the cores.
#pragma once

#include "basics.h"

namespace ascend_reduce::kernel {

struct Range {
  uint64_t begin;
  uint64_t end;

  __aicore__ bool IsEmpty() const { return begin == end; }
};

// Cuts `items` into `shares` and gives share number `index`. The sizes differ by at most one. The larger shares come
// first, because the first cores start first.
__aicore__ inline Range ShareOf(uint64_t items, uint64_t shares, uint64_t index) {
  const uint64_t size = items / shares;
  const uint64_t larger = items % shares;
  const uint64_t begin = index * size + ScalarMin(index, larger);
  return {begin, begin + size + (index < larger ? 1 : 0)};
}

// This core's share when the first `cores` cores take part. It is empty for the other cores.
__aicore__ inline Range CoreShare(uint64_t items, uint64_t cores) {
  const auto core = static_cast<uint64_t>(GetBlockIdx());
  return core < cores ? ShareOf(items, cores, core) : Range{0, 0};
}

// Waits until every core has finished its pass, and frees all buffers. Idle cores must call it too, and the plan must
// set `syncsCores`.
__aicore__ inline void NextPassOfAllCores(TPipe& pipe) {
  SyncAll();
  pipe.Reset();
}

// Waits until this core has finished its pass, and frees all buffers.
__aicore__ inline void NextPassOfThisCore(TPipe& pipe) {
  PipeBarrier<PIPE_ALL>();
  pipe.Reset();
}

}  // namespace ascend_reduce::kernel
