// z = x + y, for any length. Each core takes every GetBlockNum()-th tile, and loads the next while it adds this one.
#include "kernel_operator.h"

#ifndef DTYPE_X
#define DTYPE_X half
#endif

using namespace AscendC;
using T = DTYPE_X;

constexpr uint32_t kTileBytes = 16 * 1024;
constexpr uint32_t kTile = kTileBytes / sizeof(T);

// DataCopyPad moves exactly `count` elements, where DataCopy would round down to whole blocks.
__aicore__ inline DataCopyExtParams Exactly(uint32_t count) {
  return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
}

__aicore__ inline LocalTensor<T> Load(TQue<TPosition::VECIN, 1>& queue, const GlobalTensor<T>& from, uint32_t count) {
  const LocalTensor<T> tile = queue.AllocTensor<T>();
  DataCopyPad(tile, from, Exactly(count), {});
  queue.EnQue(tile);
  return queue.DeQue<T>();
}

extern "C" __global__ __aicore__ void add(__gm__ T* x, __gm__ T* y, __gm__ T* z, uint64_t length) {
  GlobalTensor<T> xGlobal, yGlobal, zGlobal;
  xGlobal.SetGlobalBuffer(x, length);
  yGlobal.SetGlobalBuffer(y, length);
  zGlobal.SetGlobalBuffer(z, length);

  TPipe pipe;
  TQue<TPosition::VECIN, 1> xQueue, yQueue;
  TQue<TPosition::VECOUT, 1> zQueue;
  pipe.InitBuffer(xQueue, 2, kTileBytes);
  pipe.InitBuffer(yQueue, 2, kTileBytes);
  pipe.InitBuffer(zQueue, 2, kTileBytes);

  for (uint64_t start = GetBlockIdx() * kTile; start < length; start += GetBlockNum() * kTile) {
    const uint32_t count = length - start < kTile ? length - start : kTile;
    LocalTensor<T> xTile = Load(xQueue, xGlobal[start], count);
    LocalTensor<T> yTile = Load(yQueue, yGlobal[start], count);
    LocalTensor<T> zTile = zQueue.AllocTensor<T>();
    Add(zTile, xTile, yTile, count);
    xQueue.FreeTensor(xTile);
    yQueue.FreeTensor(yTile);
#ifndef PLANT_A_RACE  // these two make the copy wait for the addition
    zQueue.EnQue(zTile);
    zTile = zQueue.DeQue<T>();
#endif
    DataCopyPad(zGlobal[start], zTile, Exactly(count));
    zQueue.FreeTensor(zTile);
  }
}
