// Small kernels about what the calls of the vendor's library leave in the registers, where they misbehave, and the
// intrinsics' registers. docs/validation.md says how the expected behaviour was found.
#include "cases.h"

namespace {

constexpr uint64_t kAll = ~uint64_t{0};

template <class T>
T* Pointer(const LocalTensor<T>& tensor) {
  return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

// Clears `b` and `words`, and then enables the first `lanes` lanes.
void Prepare(Rig& r, int32_t lanes = 64) {
  Duplicate(r.b, 0.0F, kLength);
  Duplicate(r.words, 0U, kLength);
  Drain();
  SetVectorMask<float>(lanes);
}

// Returns how many elements a call of one repeat writes under the current mask.
uint32_t EnabledLanes(Rig& r) {
  constexpr uint32_t kProbe = kLength - 128;
  Drain();
  Duplicate<float, false>(r.b[kProbe], 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
  SetMaskNorm();
  Drain();
  ReduceSum(r.b[kProbe - 8], r.b[kProbe], r.b, 128);
  return static_cast<uint32_t>(Read(r.b, kProbe - 8));
}

LocalTensor<uint8_t> Bits(Rig& r) { return r.words.ReinterpretCast<uint8_t>(); }

// ---- The mask after a call

CASE(GatherByCountLeavesTheMaskOfItsTail) {
  Prepare(r);
  Gather(r.b, r.a, r.words, 4, 131);
  ascendc_assert(EnabledLanes(r) == 3 && Read(r.b, 130) == 1 && Read(r.b, 131) == 0);
}
CASE(BrcbResetsTheMask) {
  Prepare(r, 3);
  Brcb(r.b, r.a, 1, {1, 8});
  ascendc_assert(EnabledLanes(r) == 64);
  SetVectorMask<float>(3);
  Brcb(r.b, r.a, 1, {1, 8});  // This time the call is in the cache.
  ascendc_assert(EnabledLanes(r) == 64);
}
CASE(GatherbResetsTheMask) {
  Prepare(r, 3);
  Gatherb(r.b.ReinterpretCast<uint32_t>(), r.a.ReinterpretCast<uint32_t>(), r.words, 1, {1, 8});
  ascendc_assert(EnabledLanes(r) == 64);
}
CASE(TheirIntrinsicsKeepTheMask) {
  Prepare(r, 3);
  vbrcb(Pointer(r.b), Pointer(r.a), 1, 8, 1);
  vgatherb(Pointer(r.b[64]), Pointer(r.words), 0, 8, 1, 1);
  vreducev2(Pointer(r.b[128]), Pointer(r.a), Pointer(r.a), 1, 1, 1, 8, 0);
  ascendc_assert(get_rsvd_cnt() == 32 && EnabledLanes(r) == 3);
}
CASE(CompareIgnoresAndKeepsTheMask) {
  Prepare(r, 3);
  Compare(Bits(r), r.a, r.a, CMPMODE::EQ, 128, 1, {});
  ascendc_assert(EnabledLanes(r) == 3 && Read(r.words, 1) == UINT32_MAX);
}
CASE(ATransposeOfImagesKeepsTheMaskAndItsMode) {
  Prepare(r);
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(70);
  Transpose(r.b, r.a, Bits(r), {1, 3, 1, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
  ascendc_assert(EnabledLanes(r) == 70 && Read(r.b, 1) == 8);
}
CASE(ReduceMaxLeavesTheMaskOfItsLastLevel) {
  Prepare(r);
  ReduceMax(r.b, r.a, r.b[8], 640, true);
  ascendc_assert(Read(r.b, 0) == 639 && Read(r.b.ReinterpretCast<uint32_t>(), 1) == 639 && EnabledLanes(r) == 10);
}
CASE(ReduceSumLeavesItsRepeatCountInTheMask) {
  Prepare(r);
  ReduceSum(r.b, r.a, r.b[8], 2, 7, 8);
  ascendc_assert(Read(r.b, 0) == 2695 && EnabledLanes(r) == 3);
}
CASE(AWholeRepeatOf64BitElementsResetsTheMask) {
  Prepare(r);
  SetVectorMask<int64_t>(32);
  ascendc_assert(EnabledLanes(r) == 64);
}
CASE(ResetOfAPipeEndsAtomicWrites) {
  TPipe pipe;
  Prepare(r, 3);
  SetAtomicAdd<float>();
  pipe.Reset();
  ascendc_assert(EnabledLanes(r) == 64);
}

// ---- Calls with which the vendor's library does not do what they say

CASE(GatherOf256Repeats) {
  const LocalTensor<uint32_t> offsets(TPosition::VECCALC, 16 * 1024, 16384);
  const LocalTensor<float> dst(TPosition::VECCALC, 80 * 1024, 16384);
  Duplicate(offsets, 0U, 16384);
  Drain();
  Gather(dst, r.a, offsets, 0, r.fixed ? 16383 : 16384);  // fault: bad-parameter
}
CASE(GatherByCountInCounterMode) {
  Prepare(r);
  if (!r.fixed) SetMaskCount();
  Gather(r.b, r.a, r.words, 0, 8);  // fault: bad-parameter
}
CASE(GatherInPlaceWithATail) {
  SetOffsets(r, 72, [](uint32_t i) { return i < 64 ? 64 + (i % 8) : 100; });
  Gather(r.fixed ? r.b : r.a, r.a, r.words, 0, 72);  // fault: pipe-race
}
CASE(NumberOfLanesInCounterMode) {
  const uint64_t count[] = {5, 0};
  SetMaskCount();
  r.fixed ? Abs(r.b, r.a, count, 1, {}) : Abs(r.b, r.a, 5, 1, {});  // fault: bad-parameter
  SetMaskNorm();
}
CASE(SelectWithAPlaceholder) {
  Prepare(r);
  const uint64_t mask = r.fixed ? 5 : MASK_PLACEHOLDER;
  Select<float, uint8_t, false>(r.b, Bits(r), r.a, 1.0F, SELMODE{1}, mask, 1, {});  // fault: bad-parameter
  ascendc_assert(Read(r.b, 4) == 1 && Read(r.b, 5) == 0);
}
CASE(SelectByMaskInCounterMode) {
  Prepare(r);
  const uint64_t mask[] = {5, 0};
  if (!r.fixed) SetMaskCount();
  Select(r.b, Bits(r), r.a, r.a, SELMODE::VSEL_TENSOR_TENSOR_MODE, mask, 1, {});  // fault: bad-parameter
}
CASE(ReduceMaxInCounterMode) {
  const uint64_t mask[] = {5, 0};
  if (!r.fixed) SetMaskCount();
  ReduceMax(r.b, r.a, r.b[8], mask, 1, 8);  // fault: bad-parameter
}
CASE(ReduceMaxWithAnIndexAndFourLevels) {
  ReduceMax(r.b, r.a, r.b[8], 8, r.fixed ? 1024 : 1025, 0, true);  // fault: bad-parameter
}
CASE(ReduceMaxOfNoRepeats) {
  ReduceMax(r.b, r.a, r.b[8], 8, r.fixed ? 1 : 0, 8);  // warning: no repeats
}
CASE(IndexesForLessThanABlockByMask) {
  CreateVecIndex(r.b, 0.0F, r.fixed ? 8 : 7, 1, 1, 8);  // fault: bad-parameter
}
CASE(BrcbWithABlockStrideOfZero) {
  Brcb(r.b, r.a, 1, {r.fixed ? 1 : 0, 8});  // fault: bad-parameter
}
CASE(GatherMaskOfNoElements) {
  uint64_t kept = 0;
  GatherMask(r.b, r.a, 1, true, r.fixed ? 1 : 0, {1, 1, 8, 0}, kept);  // fault: bad-parameter
}
CASE(MergeResultWithoutSuspension) {
  Prepare(r);
  uint16_t n[4] = {4, 4, 0, 0};
  MrgSort(r.b[64], MrgSortSrcList<float>(r.b, r.b[8], r.b, r.b), MrgSort4Info(n, r.fixed, 3, 1));
  Drain();
  GetMrgSortResult(n[0], n[1], n[2], n[3]);  // fault: uninitialized
}
CASE(CompareScalarIntoSignedBytes) {
  if (r.fixed) return CompareScalar(Bits(r), r.a, 1.0F, CMPMODE::EQ, 64);
  CompareScalar(r.b.ReinterpretCast<int8_t>(), r.a, 1.0F, CMPMODE::EQ, 64);  // warning: result of a comparison
  ascendc_assert(Read(r.b.ReinterpretCast<int8_t>(), 0) == 2);
}
CASE(MaskOfMoreThanARepeat) {
  Prepare(r);
  const auto halves = r.b.ReinterpretCast<int16_t>();
  Adds(halves, halves, int16_t{1}, r.fixed ? 128 : 256, 1, {});  // warning: the mask is 256
  ascendc_assert(Read(halves, 127) == 1 && Read(halves, 128) == 0);
}
CASE(AndOfFloats) {
  if (!r.fixed) And(r.b, r.a, r.a, 8);  // warning: only 16-bit and 32-bit integers
}
CASE(AtomicWritesOfUnsignedBytes) {
  r.fixed ? SetAtomicAdd<int8_t>() : SetAtomicAdd<uint8_t>();  // fault: bad-parameter
  SetAtomicNone();
}

// ---- Where the vendor's parameter checks differ from its documents, or add to them

CASE(MaskOf128Floats) {
  Prepare(r);
  Duplicate(r.b, 1.0F, r.fixed ? 64 : 128, 1, 1, 8);  // warning: the mask is 128
  ascendc_assert(Read(r.b, 63) == 1 && Read(r.b, 64) == 0);
}
CASE(MaskOf128BitsForFloats) {
  Prepare(r);
  const uint64_t mask[] = {1, r.fixed ? 0 : kAll};
  Duplicate(r.b, 1.0F, mask, 1, 1, 8);  // warning: bits beyond the 64 lanes
  ascendc_assert(Read(r.b, 0) == 1 && Read(r.b, 1) == 0 && Read(r.b, 64) == 0);
}
CASE(MaskThatOverflowsInAReduction) {
  WholeReduceMax(r.b, r.a, r.fixed ? 64 : 129, 1, 1, 1, 8);  // fault: bad-parameter
}
CASE(GatherFromInsideABlock) {
  Prepare(r);
  Gather(r.b, r.a[r.fixed ? 8 : 3], r.words, 0, 8);  // warning: multiple of 32 bytes
  ascendc_assert(Read(r.b, 0) == (r.fixed ? 8 : 3));
}
CASE(ALocalCopyPacksRowsInPlace) {
  DataCopy(r.fixed ? r.b : r.a, r.a[8], DataCopyParams(4, 3, 1, 0));  // warning: overlaps its source
  const LocalTensor<float> packed = r.fixed ? r.b : r.a;
  for (uint32_t i = 0; i < 96; ++i) {
    const uint32_t from = 8 + (i / 24 * 32) + (i % 24);
    ascendc_assert(Read(packed, i) == from);
  }
}
CASE(ALocalCopyOverwritesItsLaterRows) {
  DataCopy(r.fixed ? r.b : r.a[8], r.a, 64);  // fault: bad-parameter
}
CASE(TransposeOfImagesWithTooLittleWork) {
  const LocalTensor<uint8_t> work(TPosition::VECCALC, 64 * 1024, r.fixed ? 2560 : 2528);
  Transpose(r.b, r.a, work, {1, 3, 1, 8, TransposeType::TRANSPOSE_NCHW2NHWC});  // fault: out-of-bounds
}
CASE(SliceWithAGapInsideABlock) {
  const SliceInfo local[] = {{0, 23, r.fixed ? 8 : 4, 1, 32}};
  const SliceInfo global[] = {{0, 19, 4, 1, 32}};
  DataCopy(r.b, r.x, local, global, 1);  // fault: bad-parameter
}
CASE(SlicesWithDifferentNumbersOfRows) {
  const SliceInfo local[] = {{0, 7, 0, 1, 8}, {0, r.fixed ? 2 : 1, 0, 1, 4}};
  const SliceInfo global[] = {{0, 7, 0, 1, 8}, {0, 2, 0, 1, 4}};
  DataCopy(r.b, r.x, local, global, 2);  // fault: bad-parameter
}
CASE(SliceOfTooManyRows) {
  const SliceInfo axes[] = {{0, 7, 0, 1, 8}, {0, r.fixed ? 99 : 1536, 0, 1, 2000}};
  DataCopy(r.b, r.x, axes, axes, 2);  // fault: bad-parameter
}
CASE(SliceBeyondItsAxis) {
  const SliceInfo axes[] = {{0, 7, 0, 1, 8}, {0, 3, 0, 1, r.fixed ? 4 : 3}};
  DataCopy(r.b, r.x, axes, axes, 2);  // warning: beyond its axis
}
CASE(SliceThatEndsInsideAPiece) {
  const SliceInfo axes[] = {{0, r.fixed ? 15 : 19, 0, 1, 32}};
  DataCopy(r.b, r.x, axes, axes, 1);  // warning: inside a piece
}
CASE(SlicesWithDifferentPieces) {
  const SliceInfo local[] = {{0, 15, 0, r.fixed ? 1 : 2, 32}};
  const SliceInfo global[] = {{0, 15, 0, 1, 32}};
  DataCopy(r.b, r.x, local, global, 1);  // warning: burstLen
}

// ---- Other behaviour of the library

CASE(APaddedCopyOverwritesThePadValue) {
  SetPadValue(7.0F);
  DataCopyPad(r.b, r.x, {1, 32, 0, 0, 0}, DataCopyPadExtParams<float>(true, 0, 0, 9));
  DataCopyPad(r.b[8], r.x, {1, 16, 0, 0, 0}, DataCopyPadExtParams<float>(false, 0, 4, 0));
  ascendc_assert(Read(r.b, 12) == 9);
}
CASE(A64BitElementPadsWithItsLowWord) {
  GlobalTensor<uint64_t> wide;
  wide.SetGlobalBuffer(reinterpret_cast<uint64_t*>(r.x.GetPhyAddr(2)));
  DataCopyPad(r.b.ReinterpretCast<uint64_t>(), wide, {1, 8, 0, 0, 0}, DataCopyPadExtParams<uint64_t>());
  ascendc_assert(Read(r.b, 1) == 3 && Read(r.b, 2) == 2 && Read(r.b, 3) == 2);
}
CASE(IndexesForLessThanABlockByCount) {
  Prepare(r);
  CreateVecIndex(r.b, 10.0F, 3);
  ascendc_assert(Read(r.b, 2) == 12 && Read(r.b, 3) == 0);
}
CASE(MergeOfNoRepeatsOrOfAnEmptyList) {
  Prepare(r);
  const uint16_t lengths[4] = {1, 0, 1, 0};
  const MrgSortSrcList<float> lists(r.a, r.a, r.a[8], r.a);
  MrgSort(r.b, lists, MrgSort4Info(lengths, false, 15, 0));
  ascendc_assert(Read(r.b, 0) == 0);
  MrgSort(r.b, lists, MrgSort4Info(lengths, false, 15, 1));
  ascendc_assert(Read(r.b, 0) == 8 && Read(r.b, 3) == 1 && Read(r.b, 4) == 0);
}
CASE(OrOf32BitElementsCounts16BitLanes) {
  Prepare(r);
  const auto ints = r.a.ReinterpretCast<uint32_t>();
  Or(r.words, ints, ints, 8);
  ascendc_assert(Read(r.words, 3) != 0 && Read(r.words, 4) == 0);
}
CASE(GapsByTheirNewerNames) {
  DataCopyParams params(2, 1, 0, 0);
  params.srcGap = 1;
  params.dstGap = 2;
  DataCopy(r.b, r.x, params);
  ascendc_assert(Read(r.b, 24) == 16);
}
CASE(OnlyTheSecondSourceHasAStrideOfZero) {
  Duplicate(r.b, 100.0F, 64);
  Drain();
  Add(r.b, r.a, r.b, 64, 3, {1, 1, 1, 8, 8, 0});
  ascendc_assert(Read(r.b, 1) == 101 && Read(r.b, 65) == 166 && Read(r.b, 129) == 230);
}
CASE(OnlyTheDestinationHasAStrideOfZero) {
  Duplicate(r.b, 100.0F, 192);
  Drain();
  Sub(r.b[64], r.a, r.b, 64, 2, {1, 1, 1, 0, 8, 8});
  ascendc_assert(Read(r.b, 65) == 164);
}
CASE(AFlagWithinTheVectorPipeIsABarrier) {
  Abs(r.b, r.a, 64);
  SetFlag<HardEvent::V_V>(0);
  Abs(r.b[64], r.b, 64);
}
CASE(SelectHasBarriersOfItsOwn) {
  CompareScalar(Bits(r), r.a, 1.0F, CMPMODE::EQ, 64);
  Select(r.b, Bits(r), r.a, r.a[64], SELMODE::VSEL_TENSOR_TENSOR_MODE, 64);
  Select(r.b[64], Bits(r), r.b, r.a, SELMODE::VSEL_CMPMASK_SPR, 64);
  Select(r.b[128], Bits(r), r.b[64], 5.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
  if (r.fixed) PipeBarrier<PIPE_V>();
  Abs(r.b[192], r.b[128], 64);  // fault: pipe-race
  ascendc_assert(Read(r.b, 192) == 5 && Read(r.b, 193) == 1);
}
CASE(SelectOverwritesTheTopOfAPoppedTensor) {
  const TPipe pipe;
  Prepare(r);
  LocalTensor<float> rest;
  PopStackBuffer<float, TPosition::LCM>(rest);
  const uint32_t top = (TMP_UB_OFFSET / 4) - (3 * kLength);
  ascendc_assert(rest.GetSize() == top + ((TMP_UB_SIZE - 128) / 4));
  Duplicate(rest[top], 1.0F, 64);
  Drain();
  Select(r.b, Bits(r), r.a, 5.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
  Drain();
  rest.GetValue(top + (r.fixed ? 32 : 31));  // fault: uninitialized
}
CASE(SelectWithABufferAtTheTop) {
  Prepare(r);
  const LocalTensor<uint8_t> high(TPosition::VECCALC, TMP_UB_OFFSET - 32, r.fixed ? 32 : 64);
  Select(r.b, Bits(r), r.a, 5.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);  // warning: top 8 KiB
}
CASE(WideningTheUpperHalfOfABuffer) {
  const auto halves = r.b[128].ReinterpretCast<half>();
  Cast(halves, r.a, RoundMode::CAST_NONE, 250);
  Drain();
  const LocalTensor<float> wide = r.fixed ? r.b[256] : r.b;
  Cast(wide, halves, RoundMode::CAST_NONE, 250);  // warning: a part of its own source
  for (uint32_t i = 0; i < 250; ++i) ascendc_assert(Read(wide, i) == i);
}
CASE(WideningOneRepeatOverItsStart) {
  Cast(r.b.ReinterpretCast<half>(), r.a, RoundMode::CAST_NONE, 64);
  Drain();
  const LocalTensor<float> wide = r.fixed ? r.b[256] : r.b;
  Cast(wide, r.b.ReinterpretCast<half>(), RoundMode::CAST_NONE, 64);  // warning: a part of its own source
  for (uint32_t i = 0; i < 64; ++i) ascendc_assert(Read(wide, i) == i);
}
CASE(PackingBlocksInPlace) {
  Adds(r.b, r.a, 0.0F, 256);
  Drain();
  const LocalTensor<float> packed = r.fixed ? r.b[256] : r.b;
  Add(packed, r.b, r.b[8], 64, 2, {1, 2, 2, 8, 16, 16});  // warning: a part of its own source
  for (uint32_t i = 0; i < 128; ++i) ascendc_assert(Read(packed, i) == (2 * (i + (i & ~7U))) + 8);
}
CASE(ALongComparisonTakesTwoInstructions) {
  const LocalTensor<float> values(TPosition::VECCALC, 64 * 1024, 300 * 64);
  CreateVecIndex(values, 0.0F, 300 * 64);
  Drain();
  const int64_t before = GetSystemCycle();
  CompareScalar(Bits(r), values, 299.0F * 64, CMPMODE::EQ, 300 * 64);
  ascendc_assert(GetSystemCycle() == before + 2 && Read(r.words, 2 * 299) == 1 && Read(r.words, 2 * 252) == 0);
}
CASE(AnAllocatorDoesNotRoundUp) {
  LocalMemAllocator<Hardware::UB> allocator;
  allocator.Alloc<float>(r.fixed ? 8 : 7);
  Duplicate(allocator.Alloc<float>(8), 0.0F, 8);  // fault: misaligned
}
CASE(AQueueOfDepthZeroKeepsItsFlags) {
  TPipe pipe;
  TQue<TPosition::VECIN, 0> queue;
  pipe.InitBuffer(queue, 2, 32);
  LocalTensor<float> tensor;
  queue.AllocTensor(tensor);
  queue.EnQue(tensor);
  queue.DeQue(tensor);
  ascendc_assert(pipe.FetchEventID(HardEvent::MTE2_V) == 2 && pipe.FetchEventID(HardEvent::V_MTE2) == 2);
  queue.FreeTensor(tensor);
}
CASE(AnIntegerTimesZeroIsNotGarbage) {
  const auto ints = r.b.ReinterpretCast<int32_t>();
  Muls(ints, ints, r.fixed ? 0 : 1, 8);
  Drain();
  ascendc_assert(ints.GetValue(0) == 0 || !r.fixed);  // fault: uninitialized
}

// ---- The compare register

CASE(TheCompareRegisterHoldsAValue) {
  Prepare(r);
  r.words.SetValue(0, 2);
  Drain();
  SetCmpMask(r.words);
  Drain();
  r.words.SetValue(0, 1);
  Drain();
  Select<float, SELMODE::VSEL_CMPMASK_SPR>(r.b, r.a, r.a[64], 1, {});
  ascendc_assert(Read(r.b, 0) == 64 && Read(r.b, 1) == 1);
}
CASE(TheCompareRegisterHoldsGarbage) {
  r.words.SetValue(0, 0);
  Drain();
  SetCmpMask(r.words);
  GetCmpMask(r.words[4]);
  Drain();
  r.words.GetValue(r.fixed ? 4 : 5);  // fault: uninitialized
}
CASE(LanesThatAComparisonLeavesOutAreGarbage) {
  Compare(r.a, r.a, CMPMODE::EQ, r.fixed ? 64 : 40, {});
  GetCmpMask(r.words);
  ascendc_assert(Read(r.words, 0) == UINT32_MAX && Read(r.words, 2) == 0);
  r.words.GetValue(1);  // fault: uninitialized
}
CASE(SelectOverwritesTheCompareRegister) {
  Prepare(r);
  Compare(r.a, r.a, CMPMODE::EQ, 64, {});
  if (!r.fixed) Select(r.b, Bits(r), r.a, 5.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
  GetCmpMask(r.words[8]);  // fault: uninitialized
}
CASE(TheScalarOfASelectStaysInTheRegister) {
  Prepare(r);
  Select(r.b, Bits(r), r.a, 5.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
  Select(r.b[64], Bits(r), r.a, 1, {});
  ascendc_assert(Read(r.b, 64) == 5);
}
CASE(GarbageAsTheScalarOfASelect) {
  Prepare(r);
  const LocalTensor<float> unwritten(TPosition::VECCALC, 64 * 1024, 8);
  set_cmpmask(Pointer(r.fixed ? r.a : unwritten));
  vsel(Pointer(r.b), Pointer(r.a), Pointer(r.words), 1, 1, 1, 1, 8, 8, 8, 1);  // fault: uninitialized
}

// ---- The other registers

CASE(TheSumGoesOnlyToItsRegister) {
  Prepare(r, 2);
  vcadd(Pointer(r.b), Pointer(r.a), 3, 1, 1, 16, true);
  if (r.fixed) Drain();
  const auto bits = static_cast<uint64_t>(get_acc_val());  // fault: pipe-race
  ascendc_assert(ascend_sim::FromBits<float>(bits) == 771 && Read(r.b, 0) == 0);
}
CASE(GarbageInTheSum) {
  ReduceSum(r.b, r.fixed ? r.a : r.b[64], r.b, 8);  // fault: uninitialized
}
CASE(TheExtremeOfAllRepeats) {
  r.a.SetValue(133, -4);
  r.a.SetValue(197, -4);
  Drain();
  WholeReduceMin(r.b, r.a, 64, 4, 1, 1, r.fixed ? 8 : 16);
  Drain();
  float value = 0;
  float index = 0;
  GetReduceRepeatMaxMinSpr(value, index);  // fault: uninitialized
  ascendc_assert(!r.fixed || (value == -4 && ascend_sim::ToBits(index) == 133));
}
CASE(GarbageInTheExtreme) {
  WholeReduceMax(r.b, r.fixed ? r.a : r.b[64], 64, 1, 1, 1, 8);
  Drain();
  get_max_min_cnt();  // fault: uninitialized
}
CASE(KeptCountNeverSet) {
  if (r.fixed) vreducev2(Pointer(r.b), Pointer(r.a), Pointer(r.a), 1, 1, 1, 8, 0);
  get_rsvd_cnt();  // fault: uninitialized
}
CASE(AddressRegistersLoadedFromMemory) {
  const auto numbers = r.words.ReinterpretCast<uint16_t>();
  for (uint16_t i = 0; i < 32; ++i) numbers.SetValue(i, i < 16 ? (kLength / 8) + i : i - 16);
  Drain();
  const uint64_t* table = Pointer(r.words.ReinterpretCast<uint64_t>());
  vld_va_reg(VA4, table, L128);
  vld_va_reg(VA5, table, H128);
  vld_va_reg(VA6, table + 4, L128);
  if (r.fixed) vld_va_reg(VA7, table + 4, H128);
  scatter_vnchwconv_b32(VA4, VA6, 1, 0, 0);  // fault: uninitialized
  ascendc_assert(Read(r.b, 15) == 120 && Read(r.b, 16) == 1);
}
CASE(TransposeWithItsListsInMemory) {
  const auto lists = r.words.ReinterpretCast<uint64_t>();
  for (uint32_t i = 0; i < 32; ++i) lists.SetValue(i, i < 16 ? r.b.GetPhyAddr(8 * i) : r.a.GetPhyAddr(8 * (i - 16)));
  TransDataTo5HD<float>(lists, lists[16], {});
  ascendc_assert(Read(r.b, 15) == 120 && Read(r.b, 16) == 1 && Read(lists, 16) == 0x0003000200010000);
}
CASE(AnAtomicWriteNeedsItsOperationAndItsType) {
  set_atomic_add();
  if (r.fixed) set_atomic_f32();
  copy_ubuf_to_gm(r.x.GetPhyAddr(0), Pointer(r.a), 0, 1, 1, 0, 0);  // fault: bad-parameter
  set_atomic_none();
  Drain();
  ascendc_assert(ascend_sim::FromBits<float>(ld_dev(r.x.GetPhyAddr(0), 12)) == 6);
}
CASE(TheControlRegisterHoldsTheMaskMode) {
  Prepare(r);
  set_ctrl(sbitset1(get_ctrl(), 56));
  set_vector_mask(0, 100);
  ascendc_assert((get_ctrl() >> 56 & 1) == 1 && EnabledLanes(r) == 100 && (get_ctrl() >> 56 & 1) == 0);
  set_ctrl(r.fixed ? get_ctrl() : sbitset0(get_ctrl(), 48));  // fault: bad-parameter
}

// ---- The parameters of intrinsics

CASE(RepeatCountOfAnIntrinsic) {
  set_vector_mask(kAll, kAll);
  vabs(Pointer(r.b), Pointer(r.a), r.Wrap(1, 8), 1, 1, 0, 0);  // fault: bad-parameter
}
CASE(StrideOfAnIntrinsic) {
  set_vector_mask(kAll, kAll);
  vadd(Pointer(r.b), Pointer(r.a), Pointer(r.a), 2, 1, 1, 1, 8, 8, r.Wrap(8, 8));  // fault: bad-parameter
}
CASE(AnIntrinsicStaysInsideItsBuffer) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 256);
  vector_dup(Pointer(buffer.Get<float>()), 1, r.fixed ? 1 : 2, 1, 1, 8, 0);  // fault: out-of-bounds
}
CASE(IntrinsicsRace) {
  set_vector_mask(kAll, kAll);
  copy_gm_to_ubuf(Pointer(r.b), r.x.GetPhyAddr(0), 0, 1, 8, 0, 0);
  if (r.fixed) pipe_barrier(PIPE_ALL);
  vexp(Pointer(r.b), Pointer(r.b), 1, 1, 1, 8, 8);  // fault: pipe-race
}
CASE(ScalarIntrinsics) {
  ascendc_assert(sff0(7) == 3 && sff1(8) == 3 && bcnt0(1) == 63 && bcnt1(7) == 3 && clz(1) == 63 && sflbits(1) == 62);
  ascendc_assert(conv_f322s32r(2.5F) == 2 && conv_f322s32a(2.5F) == 3 && conv_f322s32f(-0.5F) == -1);
  ascendc_assert(conv_f322s32c(0.1F) == 1 && conv_f322f16o(2048.5F) == 2050);
  ascendc_assert(get_block_idx() == 0 && get_block_num() == 1 && static_cast<uint32_t>(get_imm(96)) == 96);
  st_dev(9, r.x.GetPhyAddr(0), 4);
  ascendc_assert(ascend_sim::FromBits<float>(ld_dev(r.x.GetPhyAddr(1), 0)) == 9);
}

}  // namespace
