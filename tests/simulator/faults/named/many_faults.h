// Kernels with several faults or with warnings, and kernels that move garbage harmlessly.
#pragma once

#include "named.h"

inline void Store(const GlobalTensor<int32_t>& to, const LocalTensor<int32_t>& from) {
  DataCopy(to, from, 8);  // mark: wrapper
}

KERNEL(ThreeFaults) {
  for (uint32_t i = 0; i < 5; ++i) {
    Duplicate(k.a, 1, 8);
    Store(k.y[k.core * 16], k.a);  // mark: caller
    Drain();
  }
  DataCopy(k.y[(k.core * 16) + 8], k.b, 8);  // mark: garbage
  SetFlag<HardEvent::V_MTE2>(EVENT_ID0);     // mark: leak
  if (k.n != 0) Duplicate(k.a, 1, 257);
}

KERNEL(LoopOverGarbage) {
  for (int32_t i = 0; i < k.a.GetValue(0); ++i) k.y.SetValue(i, 1);
}

KERNEL(SetTwice) {
  Fill(k.b, 0);
  DataCopy(k.a, k.x, 8);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  DataCopy(k.a[8], k.x, 8);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);  // mark: second set
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Adds(k.b, k.a[k.n], 1, 8);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Adds(k.b[8], k.a[8], 1, 8);
}

// Each core stores a block whose first lane alone is initialised. Core 0 then reads lane n of each.
KERNEL(PartialResults) {
  k.a.SetValue(0, static_cast<int32_t>(k.core));
  Drain();
  DataCopy(k.workspace[k.core * 8], k.a, 8);
  SyncAll();
  if (k.core != 0) return;
  const bool copies = k.x.GetValue(0) != 0;
  if (copies) DataCopy(k.b, k.workspace, 32);
  Drain();
  int32_t sum = 0;
  for (uint32_t i = k.n; i < 32; i += 8) sum += copies ? k.b.GetValue(i) : k.workspace.GetValue(i);
  k.y.SetValue(0, sum);
}

KERNEL(DumpPartlyWritten) {
  k.a.SetValue(1, 4);
  k.y.SetValue(0, 6);
  DumpTensor(k.a, 0, 3);
  DumpTensor(k.y, 1, 2);
  k.y.SetValue(1, 6);
}

KERNEL(BranchOnTheKey) {
  if (TILING_KEY_IS(1)) return;
  if (TILING_KEY_IS(k.n)) return;  // mark: last key
  if (k.x.GetValue(0) != 0) k.y.SetValue(0, 1);
}

KERNEL(ForgetCounterMode) {
  SetMaskCount();
  uint64_t lanes[2] = {0xFFF, 0};
  Duplicate(k.a, 1, lanes, 1, 1, 8);
}
