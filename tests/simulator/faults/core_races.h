#pragma once

#include "example.h"

inline void Flush(const GlobalTensor<int32_t>& at) {
  DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(at);
}

EXAMPLE(TailRoundedUpOverANeighbour, 4) {
  Fill(r.a, 1);
  DataCopyPad(r.y[r.core * 5], r.a, Burst(fixed ? 20 : 32));  // fault: core-race
}

EXAMPLE(ColumnsThatOverlap, 4) {
  Fill(r.a, 1);
  const uint32_t bytes = fixed ? 12 : 16;
  DataCopyPad(r.y[r.core * 3], r.a, DataCopyExtParams{8, bytes, 0, 48 - bytes, 0});  // fault: core-race
}

EXAMPLE(CombineWithoutSyncAll, 4) {
  Fill(r.a, 1);
  DataCopy(r.y[r.core * 8], r.a, 8);  // also
  Drain();
  if (fixed) SyncAll();
  if (r.core == 0) DataCopy(r.b, r.y, 32);  // fault: core-race
}

// Run one after another, the last core finds every partial result in place, and they could pass for flags.
EXAMPLE(LastCoreReadsIntegersOnce, 4) {
  Fill(r.a, 1);
  DataCopy(r.words[r.core * 8], As<int32_t>(r.a), 8);  // also
  Drain();
  if (fixed) SyncAll();
  if (r.core != 3) return;
  DataCopy(As<int32_t>(r.b), r.words, 32);  // fault: core-race
  for (uint32_t i = 0; i < 32; ++i) r.Expect(Read(r.b, i) == 1);
}

// It loads the same integers again and again, but is no poll.
EXAMPLE(IncrementASharedCounter, 2) {
  const GlobalTensor<int32_t> counter = r.words[fixed ? r.core * 8 : 0];
  for (int round = 0; round < 8; ++round) {
    DataCopy(As<int32_t>(r.a), counter, 8);
    Write(As<int32_t>(r.a), 0, Read(As<int32_t>(r.a), 0) + 1);
    DataCopy(counter, As<int32_t>(r.a), 8);  // fault: core-race
    Drain();
  }
}

EXAMPLE(OverwriteWhatOthersStillRead, 4) {
  DataCopy(r.a, r.y, 32);  // also
  Drain();
  if (fixed) SyncAll();
  if (r.core == 0) DataCopy(r.y, r.a, 32);  // fault: core-race
}

EXAMPLE(SumWithoutAtomics, 4) {
  Fill(r.a, 1);
  if (fixed) SetAtomicAdd<float>();
  DataCopy(r.y, r.a, 8);  // fault: core-race
  SetAtomicNone();
}

EXAMPLE(AtomicsOfTwoKinds, 4) {
  Fill(r.a, 1);
  SetAtomicMax<float>();
  if (!fixed && r.core == 2) SetAtomicAdd<float>();
  DataCopy(r.y, r.a, 8);  // fault: core-race
  SetAtomicNone();
}

EXAMPLE(AtomicsBeforeTheirStartValue, 4) {
  Fill(r.a, 1);
  if (r.core == 0) DataCopy(r.y, r.a, 8);  // also
  Drain();
  if (fixed) SyncAll();
  SetAtomicMax<float>();
  DataCopy(r.y, r.a, 8);  // fault: core-race
  SetAtomicNone();
}

EXAMPLE(ScalarWritesShareALine, 4) {
  r.y.SetValue(r.core * (fixed ? 16 : 8), 1.0F);  // fault: core-race
}

EXAMPLE(ScalarWriteBesideACopy, 2) {
  if (r.core == 0) r.y.SetValue(0, 1.0F);  // also
  Fill(r.a, 1);
  if (r.core == 1) DataCopy(r.y[fixed ? 16 : 8], r.a, 8);  // fault: core-race
}

EXAMPLE(ScalarWriteNotFlushedForSyncAll, 2) {
  if (r.core == 0) r.words.SetValue(0, 1);  // also
  if (fixed) Flush(r.words);
  SyncAll();
  if (r.core == 1) r.words.GetValue(0);  // fault: core-race
}

EXAMPLE(LineCachedBeforeSyncAll, 2) {
  Fill(r.a, 1);
  if (r.core == 0) DataCopy(r.y[8], r.a, 8);  // also
  if (r.core == 1) r.words.GetValue(0);
  SyncAll();
  if (fixed) Flush(r.words);
  if (r.core == 1) r.words.GetValue(8);  // fault: core-race
}

inline void AwaitFlag(Rig& r, uint32_t at) {
  do Flush(r.words[at]);
  while (r.words.GetValue(at) == 0);
}

inline void RaiseFlag(Rig& r, uint32_t at) {
  r.words.SetValue(at, 1);
  Flush(r.words[at]);
}

// Each core hands its data to the one before it, so every one but the last has to spin.
EXAMPLE(FlagRaisedBeforeItsData, 4) {
  Fill(r.a, 1);
  DataCopy(r.y[512 + (r.core * 8)], r.a, 8);  // also
  if (fixed) Order<HardEvent::MTE3_S>();
  RaiseFlag(r, r.core * 16);
  if (r.core == 3) return;
  AwaitFlag(r, (r.core + 1) * 16);
  DataCopy(r.b, r.y[520 + (r.core * 8)], 8);  // fault: core-race
}

// The data is written in so many pieces, on both sides of the flag, that the checker joins its records of them.
EXAMPLE(ReadPastWhatTheFlagCovers, 2) {
  if (r.core == 1) {
    AwaitFlag(r, 0);
    DataCopyPad(r.b, r.y[16], Burst(fixed ? 1200 : 1204), {});  // fault: core-race
    return;
  }
  Fill(r.a, 1);
  for (uint32_t i = 0; i < 1000; ++i) {
    DataCopyPad(r.y[16 + i], r.a, Burst(4));  // also
    if (i != 299) continue;
    Drain();
    RaiseFlag(r, 0);
  }
}

// Core 0 reaches core 3 through two others; none of them need spin if they run in order.
EXAMPLE(ChainOfFlagsWithAGap, 4) {
  Fill(r.a, 1);
  if (r.core == 0) DataCopy(r.y[512], r.a, 8);  // also
  Drain();
  if (r.core != 0 && (fixed || r.core != 2)) AwaitFlag(r, (r.core - 1) * 16);
  RaiseFlag(r, r.core * 16);
  if (r.core == 3) DataCopy(r.b, r.y[512], 8);  // fault: core-race
}

EXAMPLE(CounterPolledByCopies, 4) {
  Duplicate(As<int32_t>(r.a), 1, 8);
  Drain();
  DataCopy(r.y[512 + (r.core * 8)], r.a, 8);  // also
  if (fixed) PipeBarrier<PIPE_MTE3>();
  SetAtomicAdd<int32_t>();
  DataCopy(r.words, As<int32_t>(r.a), 8);
  SetAtomicNone();
  Drain();
  do DataCopy(As<int32_t>(r.b), r.words, 8);
  while (Read(As<int32_t>(r.b), 0) != 4);
  DataCopy(r.c, r.y[512], 32);  // fault: core-race
}
