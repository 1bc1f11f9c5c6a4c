// Kernels whose cores wait for each other, and finite kernels that only look as if they did.
#pragma once

#include "named.h"

// Core 0 writes 8 values to y and then sets x[0]. After `wait`, core 1 copies them to the workspace.
template <class Wait>
void HandOver(Arguments& k, const Wait& wait) {
  if (k.core == 0) {
    Fill(k.a, 9);
    DataCopy(k.y, k.a, 8);
    Drain();
    WriteGmByPassDCache(k.px, 1);
    for (uint32_t i = 0; i < k.n; ++i) k.x.SetValue(16 + i, 5);
    return;
  }
  wait();
  DataCopy(k.b, k.y, 8);
  Drain();
  DataCopy(k.workspace, k.b, 8);
}

KERNEL(Poll) {
  HandOver(k, [&] {
    while (ReadGmByPassDCache(k.px) != 1) {
    }
  });
}

KERNEL(PollByPointer) {
  HandOver(k, [&] {
    while (*static_cast<volatile int32_t*>(k.px) != 1) Flush(k.x);
  });
}

KERNEL(PollWithTimeout) {
  HandOver(k, [&] {
    for (uint32_t spins = 0; ReadGmByPassDCache(k.px) != 1 && spins < 10000000;) ++spins;
  });
}

KERNEL(PollWithoutFlush) {
  HandOver(k, [&] {
    while (k.x.GetValue(0) != 1) {
    }
  });
}

// The loop starts again at the first flag whenever one is not set.
KERNEL(PollEachInTurn) {
  if (k.core != 0) return WriteGmByPassDCache(k.px + (k.core * 16), 1);
  for (int64_t core = 1; core < GetBlockNum();) core = ReadGmByPassDCache(k.px + (core * 16)) == 1 ? core + 1 : 1;
}

// Core 0 sets many flags from one line before core 1 looks at the first.
KERNEL(ManyFlags) {
  for (uint32_t i = 0; i < k.n; ++i) {
    if (k.core == 0) WriteGmByPassDCache(k.px + (size_t{2} * i), 1);
    while (k.core == 1 && ReadGmByPassDCache(k.px + (size_t{2} * i)) != 1) {
    }
  }
}

KERNEL(ReadInALoop) {
  if (k.core == 0) return WriteGmByPassDCache(k.px, 1);
  int32_t sum = 0;
  for (uint32_t i = 0; i < k.n; ++i) sum += ReadGmByPassDCache(k.px);
  k.y.SetValue(0, sum);
}

KERNEL(RereadOneElement) {
  int32_t sum = 0;
  for (uint32_t i = 0; i < k.n; ++i) sum += k.x.GetValue(0);
  k.y.SetValue(0, sum);
}

// Its stack is the same in every iteration.
KERNEL(CountInTheBuffer) {
  Fill(k.a, 0);
  while (k.a.GetValue(0) < static_cast<int32_t>(k.n)) {
    Drain();
    Adds(k.a, k.a, k.x.GetValue(0), 8);
    Drain();
  }
  k.y.SetValue(0, k.a.GetValue(0));
}

KERNEL(SpinOnTheBuffer) {
  Fill(k.a, 0);
  while (k.a.GetValue(0) == 0) {
  }
}

// Each core writes a block of y, and then copies its neighbour's to the workspace. With n = 1, the flag is set on a
// pipe that does not do the write. Core 3 is slow.
template <uint8_t kMode>
void Exchange(Arguments& k) {
  for (int i = 0; i < (k.core == 3 ? 1000 : 1); ++i) Fill(k.a, k.core);
  DataCopy(k.y[k.core * 8], k.a, 8);
  k.n == 1 ? CrossCoreSetFlag<kMode, PIPE_V>(2) : CrossCoreSetFlag<kMode, PIPE_MTE3>(2);
  CrossCoreWaitFlag(2);
  DataCopy(k.b, k.y[(k.core ^ (k.n == 2 ? 2 : 1)) * 8], 8);
  Drain();
  DataCopy(k.workspace[k.core * 8], k.b, 8);
}

KERNEL(ExchangeAmongAll) { Exchange<0>(k); }
KERNEL(ExchangeInPairs) { Exchange<1>(k); }

KERNEL(SetManyTimes) {
  for (uint32_t i = 0; i < k.n; ++i) CrossCoreSetFlag<0, PIPE_MTE3>(0);  // mark: many sets
  for (uint32_t i = 0; i < k.n; ++i) CrossCoreWaitFlag(0);
}

KERNEL(OneCoreSkipsTheFlag) {
  if (k.core == 1) return;
  CrossCoreSetFlag<0, PIPE_MTE3>(0);
  if (k.n != 0) CrossCoreWaitFlag(0);
}
