// Kernels that access memory through plain pointers, leave their arguments, or need a large stack.
#pragma once

#include "named.h"

KERNEL(StoreEach) {
  for (uint32_t i = 0; i < k.n; ++i) k.py[i] = k.px[0] + static_cast<int32_t>(i);  // mark: store
}

KERNEL(StoreEachByTensor) {
  const int32_t first = k.x.GetValue(0);
  for (uint32_t i = 0; i < k.n; ++i) k.y.SetValue(i, first + static_cast<int32_t>(i));
}

KERNEL(LoadBefore) { k.py[0] = k.px[-1]; }
KERNEL(StoreAt) { k.py[k.n] = 1; }
KERNEL(AddInPlace) { k.py[k.core * k.n] += 1; }

KERNEL(CopyAndClear) {
  std::memcpy(k.py, k.px, k.n * sizeof(int32_t));
  std::memset(k.py + k.n, 0, 12);
}

struct Triple {
  int32_t values[3];
};

[[gnu::noinline]] inline int32_t SumOf(Triple triple) { return triple.values[0] + triple.values[1] + triple.values[2]; }
[[gnu::noinline]] inline half Halve(int32_t value) { return static_cast<float>(value) / 2; }

KERNEL(PassStructByValue) { k.y.SetValue(0, SumOf(*reinterpret_cast<Triple*>(k.px))); }

KERNEL(StoreResultsOfCalls) {
  for (uint32_t i = 0; i < k.n; ++i) reinterpret_cast<half*>(k.py)[i] = Halve(static_cast<int32_t>(i));
}

// Every core first copies its block, and the last one then stores through a pointer while the others may still run.
KERNEL(CopiesAndOneStore) {
  Fill(k.a, k.core);
  for (uint32_t i = 0; i < k.n; ++i) {
    DataCopy(k.y[k.core * 256], k.a, 256);
    Drain();
  }
  if (k.core == GetBlockNum() / 2) k.py[GetBlockNum() * 256] = -1;
}

KERNEL(ReadBufferByPointer) {
  DataCopy(k.a, k.x, 248);  // mark: load of the buffer
  if (k.x.GetValue(0) == 0) Drain();
  const auto* values = reinterpret_cast<__ubuf__ int32_t*>(k.a.GetPhyAddr());
  k.y.SetValue(0, values[k.n]);  // mark: read of the buffer
}

KERNEL(WriteBufferByPointer) {
  auto* values = reinterpret_cast<__ubuf__ int32_t*>(k.b.GetPhyAddr());
  for (int32_t i = 0; i < 8; ++i) values[i] = i + static_cast<int32_t>(static_cast<uint32_t>(k.b.GetPhyAddr()));
  Drain();
  DataCopy(k.y, k.b, 8);
}

KERNEL(CopyOneBlockEach) {
  GlobalTensor<int32_t> mine;
  mine.SetGlobalBuffer(k.px + (k.core * k.n * 256));
  Fill(k.a, 7);
  DataCopy(mine, k.a, 256);
}

KERNEL(CopyCount) {
  Fill(k.a, 7);
  DataCopy(k.y, k.a, k.n);
}

KERNEL(AddAtomically) {
  Fill(k.a, 0);
  if (k.n != 0 && k.core == 0) DataCopy(k.y, k.a, 8);
  SyncAll();
  Fill(k.a, 1);
  SetAtomicAdd<int32_t>();
  DataCopy(k.y, k.a, 8);
  SetAtomicNone();
}

KERNEL(ReadConstantTable) {
  static __gm__ const int32_t kTable[8] = {2, 3, 5, 7, 11, 13, 17, 19};
  GlobalTensor<int32_t> table;
  table.SetGlobalBuffer(const_cast<int32_t*>(kTable));
  DataCopy(k.a, table, 8);
  Drain();
  DataCopy(k.y, k.a, 8);
}

template <uint32_t kKib>
[[gnu::noinline]] int32_t UseStack(uint32_t index) {
  volatile int32_t values[kKib * 256];
  values[index] = 1;
  return values[index];
}

KERNEL(LargeFrame) {
  k.y.SetValue(0, k.n == 24 ? UseStack<24>(k.n) : k.n == 36 ? UseStack<36>(k.n) : UseStack<4096>(k.n));
}
