// Bounds, alignment, parameters, deadlocks and leaks.
#pragma once

#include "example.h"

EXAMPLE(CopyRoundedUpPastTheArgument, 1) {
  DataCopyPad(r.a, r.x[kLength - 5], Burst(fixed ? 20 : 32), {});  // fault: out-of-bounds
}

EXAMPLE(WriteIntoTheNextBuffer, 1) {
  Duplicate(r.a, 1.0F, fixed ? kLength : kLength + 1);  // fault: out-of-bounds
}

EXAMPLE(PaddingFillsTheNextBlock, 1) {
  const uint8_t right = fixed ? 3 : 4;
  DataCopyPad(r.a[kLength - 8], r.x, Burst(20), {true, 0, right, 0.0F});  // fault: out-of-bounds
}

EXAMPLE(OffsetWrapsAt32Bits, 1) {
  const uint32_t back = -8;
  DataCopy(r.a, r.x[fixed ? 0 : uint64_t{8} + back], 8);  // fault: out-of-bounds
}

EXAMPLE(GatherBeyondItsSource, 1) {
  Load(r);
  Duplicate(As<uint32_t>(r.b), (fixed ? kLength - 1 : kLength) * 4, 8);
  Drain();
  Gather(r.c, r.a, As<uint32_t>(r.b), 0, 8);  // fault: out-of-bounds
}

EXAMPLE(MoreBuffersThanMemory, 1) {
  TBuf<TPosition::VECCALC> rest;
  r.pipe.InitBuffer(rest, (fixed ? 180 : 181) * 1024);  // fault: out-of-bounds
}

EXAMPLE(MaskedLanesPastTheEnd, 1) {
  TBuf<TPosition::VECCALC> rest;
  r.pipe.InitBuffer(rest, 180 * 1024);
  Duplicate(rest.Get<float>()[(180 * 256) - (fixed ? 64 : 8)], 1.0F, 8, 1, 1, 8);  // fault: out-of-bounds
}

EXAMPLE(OperandInsideABlock, 1) {
  Duplicate(r.a[fixed ? 8 : 5], 1.0F, 8);  // fault: misaligned
}

EXAMPLE(BitMasksPackedByRow, 1) {
  Load(r);
  CompareScalar(As<uint8_t>(r.b)[fixed ? 32 : 8], r.a, 1.0F, CMPMODE::LT, 64);  // fault: misaligned
}

EXAMPLE(GatherOffsetsCountElements, 1) {
  Load(r);
  Duplicate(As<uint32_t>(r.b), fixed ? 12U : 3U, 8);
  Drain();
  Gather(r.c, r.a, As<uint32_t>(r.b), 0, 8);  // fault: misaligned
}

EXAMPLE(RepeatCountOf256, 1) {
  Duplicate(r.a, 1.0F, 8, fixed ? 255 : 256, 1, 0);  // fault: bad-parameter
}

EXAMPLE(NegativeMask, 1) {
  Duplicate(r.a, 1.0F, fixed ? 64 : -1, 1, 1, 8);  // fault: bad-parameter
}

EXAMPLE(RoundingModeThatCastLacks, 1) {
  Load(r);
  Cast(As<int32_t>(r.b), r.a, fixed ? RoundMode::CAST_RINT : RoundMode::CAST_NONE, 64);  // fault: bad-parameter
}

EXAMPLE(AccumulatorAsFirstSource, 1) {
  Load(r);
  Fill(r.b, 0);
  if (fixed) return Max(r.b, r.a, r.b, 64, 4, {1, 1, 1, 0, 8, 0});
  Max(r.b, r.b, r.a, 64, 4, {1, 1, 1, 0, 0, 8});  // fault: bad-parameter
}

EXAMPLE(AccumulatorOfInt16, 1) {
  Load(r);
  Fill(r.b, 0);
  const LocalTensor<int16_t> best = As<int16_t>(r.b);
  Max(best, As<int16_t>(r.a), best, 128, fixed ? 1 : 4, {1, 1, 1, 0, 8, 0});  // fault: bad-parameter
}

EXAMPLE(WidenInPlace, 1) {
  Load(r);
  Cast(fixed ? r.b : r.a, As<half>(r.a), RoundMode::CAST_NONE, 256);  // fault: bad-parameter
}

EXAMPLE(MergeAnEmptyList, 1) {
  Fill(r.a, 1);
  const uint16_t lengths[4] = {4, 4, 0, 0};
  const MrgSort4Info info(lengths, !fixed, 7, 1);
  MrgSort(r.b, MrgSortSrcList<float>(r.a, r.a[8], r.a, r.a), info);  // fault: bad-parameter
}

EXAMPLE(MergeASingleList, 1) {
  Fill(r.a, 1);
  const uint16_t lengths[4] = {4, 4, 0, 0};
  const MrgSort4Info info(lengths, false, fixed ? 3 : 1, 1);
  MrgSort(r.b, MrgSortSrcList<float>(r.a, r.a[8], r.a, r.a), info);  // fault: bad-parameter
}

EXAMPLE(WaitWithNoSet, 1) {
  if (fixed) SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
  WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);  // fault: deadlock
}

EXAMPLE(BarrierWhileSetTwice, 1) {
  SetFlag<HardEvent::V_MTE2>(EVENT_ID0);
  SetFlag<HardEvent::V_MTE2>(fixed ? EVENT_ID1 : EVENT_ID0);  // fault: deadlock
  Drain();
  WaitFlag<HardEvent::V_MTE2>(EVENT_ID0);
  WaitFlag<HardEvent::V_MTE2>(fixed ? EVENT_ID1 : EVENT_ID0);
}

EXAMPLE(QueueWithTooFewBuffers, 1) {
  TQue<TPosition::VECIN, 1> queue;
  r.pipe.InitBuffer(queue, fixed ? 2 : 1, 256);
  LocalTensor<float> first = queue.AllocTensor<float>();
  LocalTensor<float> second = queue.AllocTensor<float>();  // fault: deadlock
  queue.FreeTensor(first);
  queue.FreeTensor(second);
}

EXAMPLE(QueueWithoutInitBuffer, 1) {
  TQue<TPosition::VECIN, 1> queue;
  if (fixed) r.pipe.InitBuffer(queue, 1, 256);
  LocalTensor<float> tile = queue.AllocTensor<float>();  // fault: deadlock
  queue.FreeTensor(tile);
}

EXAMPLE(IdleCoreSkipsSyncAll, 4) {
  if (!fixed && r.core == 3) return;
  SyncAll();  // fault: deadlock
}

EXAMPLE(FlagLeftRaised, 1) {
  SetFlag<HardEvent::MTE3_V>(EVENT_ID0);  // fault: leak
  if (fixed) WaitFlag<HardEvent::MTE3_V>(EVENT_ID0);
}

EXAMPLE(TensorNeverFreed, 1) {
  TQue<TPosition::VECOUT, 1> queue;
  r.pipe.InitBuffer(queue, 1, 256);
  LocalTensor<float> out = queue.AllocTensor<float>();  // fault: leak
  if (fixed) queue.FreeTensor(out);
}

EXAMPLE(CounterModeLeftOn, 1) {
  SetMaskCount();  // fault: leak
  if (fixed) SetMaskNorm();
}

EXAMPLE(AtomicModeLeftOn, 1) {
  SetAtomicMax<float>();  // fault: leak
  if (fixed) SetAtomicNone();
}
