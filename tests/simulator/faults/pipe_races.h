// Examples whose names begin with Vector or Scalar lack an ordering that the vendor's compiler adds.
#pragma once

#include "example.h"

EXAMPLE(ComputeBeforeTheCopyLands, 1) {
  DataCopy(r.a, r.x, 64);  // also
  if (fixed) Order<HardEvent::MTE2_V>();
  Adds(r.b, r.a, 1.0F, 64);  // fault: pipe-race
}

EXAMPLE(CopyOutBeforeTheResult, 1) {
  Duplicate(r.a, 1.0F, 64);  // also
  if (fixed) Order<HardEvent::V_MTE3>();
  DataCopy(r.y, r.a, 64);  // fault: pipe-race
}

EXAMPLE(FillThenCopyIn, 1) {
  Duplicate(r.a, 0.0F, 64);  // also
  if (fixed) Order<HardEvent::V_MTE2>();
  DataCopy(r.a, r.x, 32);  // fault: pipe-race
}

EXAMPLE(RefillWhileStillRead, 1) {
  Load(r);
  Adds(r.b, r.a, 1.0F, 64);  // also
  if (fixed) Order<HardEvent::V_MTE2>();
  DataCopy(r.a, r.x, 64);  // fault: pipe-race
}

EXAMPLE(ReuseWhileCopiedOut, 1) {
  Fill(r.a, 1);
  DataCopy(r.y, r.a, 64);  // also
  if (fixed) Order<HardEvent::MTE3_V>();
  Duplicate(r.a, 2.0F, 64);  // fault: pipe-race
}

EXAMPLE(CopyThrough, 1) {
  DataCopy(r.a, r.x, 64);  // also
  if (fixed) Order<HardEvent::MTE2_MTE3>();
  DataCopy(r.y, r.a, 64);  // fault: pipe-race
}

EXAMPLE(ReadBackGlobalMemory, 1) {
  Fill(r.a, 1);
  DataCopy(r.y, r.a, 64);  // also
  if (fixed) Order<HardEvent::MTE3_MTE2>();
  DataCopy(r.b, r.y[56], 64);  // fault: pipe-race
}

EXAMPLE(OverlappingCopiesIn, 1) {
  DataCopy(r.a, r.x, 64);  // also
  if (fixed) PipeBarrier<PIPE_MTE2>();
  DataCopy(r.a[56], r.x, 64);  // fault: pipe-race
}

EXAMPLE(OverlappingCopiesOut, 1) {
  Fill(r.a, 1);
  DataCopy(r.y, r.a, 8);  // also
  if (fixed) PipeBarrier<PIPE_MTE3>();
  DataCopy(r.y[7], r.a, 8);  // fault: pipe-race
}

EXAMPLE(AtomicOverAPlainCopy, 1) {
  Fill(r.a, 1);
  DataCopy(r.y, r.a, 8);  // also
  if (fixed) PipeBarrier<PIPE_MTE3>();
  SetAtomicAdd<float>();
  for (int i = 0; i < 3; ++i) DataCopy(r.y, r.a, 8);  // fault: pipe-race
  SetAtomicNone();
}

EXAMPLE(FlagSetTooEarly, 1) {
  if (!fixed) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  DataCopy(r.a, r.x, 64);  // also
  if (fixed) SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Adds(r.b, r.a, 1.0F, 64);  // fault: pipe-race
}

EXAMPLE(FlagOfTheOtherBuffer, 1) {
  DataCopy(r.a, r.x, 64);
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  DataCopy(r.b, r.x, 64);  // also
  SetFlag<HardEvent::MTE2_V>(EVENT_ID1);
  WaitFlag<HardEvent::MTE2_V>(fixed ? EVENT_ID1 : EVENT_ID0);
  Adds(r.c, r.b, 1.0F, 64);  // fault: pipe-race
  WaitFlag<HardEvent::MTE2_V>(fixed ? EVENT_ID0 : EVENT_ID1);
}

EXAMPLE(ChainInTheWrongOrder, 1) {
  DataCopy(r.a, r.x, 64);  // also
  if (fixed) Order<HardEvent::MTE2_V>();
  Order<HardEvent::V_MTE3>();
  if (!fixed) Order<HardEvent::MTE2_V>();
  DataCopy(r.y, r.a, 64);  // fault: pipe-race
}

EXAMPLE(BarrierOnTheWrongPipe, 1) {
  DataCopy(r.a, r.x, 64);  // also
  PipeBarrier<PIPE_MTE2>();
  PipeBarrier<PIPE_V>();
  if (fixed) PipeBarrier<PIPE_ALL>();
  Adds(r.b, r.a, 1.0F, 64);  // fault: pipe-race
}

EXAMPLE(UseAfterFreeTensor, 1) {
  TQue<TPosition::VECIN, 1> queue;
  r.pipe.InitBuffer(queue, 1, 256);
  for (int tile = 0; tile < 2; ++tile) {
    LocalTensor<float> in = queue.AllocTensor<float>();
    DataCopy(in, r.x, 64);  // fault: pipe-race
    queue.EnQue(in);
    in = queue.DeQue<float>();
    const LocalTensor<float> kept = in;
    if (!fixed) queue.FreeTensor(in);
    Adds(r.b[tile * 64], kept, 1.0F, 64);  // also
    if (fixed) queue.FreeTensor(in);
  }
}

EXAMPLE(MasksThatShareOneLane, 1) {
  Fill(r.b, 1);
  DataCopy(r.a[8], r.x, DataCopyParams{4, 1, 0, 7});  // also
  uint64_t mask[2] = {~uint64_t{0xFF00} | (fixed ? 0 : 0x8000), 0};
  Adds(r.a, r.b, 1.0F, mask, 4, {});  // fault: pipe-race
}

EXAMPLE(StridesThatMeetOnce, 1) {
  Fill(r.b, 1);
  DataCopy(r.a[8], r.x, DataCopyParams{8, 1, 0, 5});                           // also
  Adds(r.a, r.b, 1.0F, 8, 8, {1, 1, static_cast<uint8_t>(fixed ? 4 : 5), 1});  // fault: pipe-race
}

EXAMPLE(VectorAfterVector, 1) {
  Duplicate(r.a, 1.0F, 64);  // also
  if (fixed) PipeBarrier<PIPE_V>();
  Adds(r.b, r.a, 1.0F, 64);  // fault: pipe-race
}

EXAMPLE(VectorOverwritesItsEarlierSource, 1) {
  Load(r);
  Adds(r.b, r.a, 1.0F, 64);  // also
  if (fixed) PipeBarrier<PIPE_V>();
  Duplicate(r.a, 1.0F, 64);  // fault: pipe-race
}

EXAMPLE(VectorReadsAScalarWrite, 1) {
  Fill(r.a, 1);
  r.a.SetValue(63, 2.0F);  // also
  if (fixed) Order<HardEvent::S_V>();
  Adds(r.b, r.a, 1.0F, 64);  // fault: pipe-race
}

EXAMPLE(ScalarReadsAQueuedInput, 1) {
  TQue<TPosition::VECIN, 1> queue;
  r.pipe.InitBuffer(queue, 1, 256);
  LocalTensor<float> in = queue.AllocTensor<float>();
  DataCopy(in, r.x, 64);  // also
  queue.EnQue(in);
  in = queue.DeQue<float>();
  if (fixed) Order<HardEvent::MTE2_S>();
  r.Expect(in.GetValue(3) == 3);  // fault: pipe-race
  queue.FreeTensor(in);
}

EXAMPLE(ScalarReadsAReduction, 1) {
  Load(r);
  WholeReduceMax(r.b, r.a, 64, 1, 1, 1, 8);  // also
  if (fixed) Order<HardEvent::V_S>();
  r.Expect(r.b.GetValue(0) == 63);  // fault: pipe-race
}

EXAMPLE(ScalarWriteCopiedOut, 1) {
  r.a.SetValue(0, 1.0F);  // also
  if (fixed) Order<HardEvent::S_MTE3>();
  DataCopyPad(r.y, r.a, Burst(4));  // fault: pipe-race
}

EXAMPLE(ScalarReadsTheMergeCount, 1) {
  Fill(r.a, 1);
  const uint16_t lengths[4] = {4, 4, 0, 0};
  MrgSort(r.b, MrgSortSrcList<float>(r.a, r.a[8], r.a, r.a), MrgSort4Info(lengths, true, 3, 1));  // also
  if (fixed) Order<HardEvent::V_S>();
  uint16_t taken[4];
  GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);  // fault: pipe-race
}

EXAMPLE(CopyInAnUnflushedWrite, 1) {
  r.y.SetValue(0, 1.0F);  // also
  if (fixed) DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(r.y);
  Drain();
  DataCopy(r.a, r.y, 8);  // fault: pipe-race
}

EXAMPLE(ReadAStaleCacheLine, 1) {
  r.y.GetValue(0);
  Fill(r.a, 1);
  DataCopy(r.y, r.a, 8);  // also
  Drain();
  if (fixed) DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(r.y);
  r.y.GetValue(1);  // fault: pipe-race
}
