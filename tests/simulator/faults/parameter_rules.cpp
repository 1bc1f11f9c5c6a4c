// Small kernels about fields, inherited state and disputed rules.
#include "cases.h"

namespace {

// ---- Fields

CASE(RepeatStrideAssigned) {
  UnaryRepeatParams strides;
  strides.dstRepStride = r.Wrap(8, 8);
  Muls(r.b, r.a, 2.0F, 64, 2, strides);  // fault: bad-parameter
}
CASE(BlockStrideInBraces) {
  Abs(r.b, r.a, 64, 1, {1, r.Wrap(1, 16), 8, 8});  // fault: bad-parameter
}
CASE(NegativeStride) {
  Abs(r.b, r.a, 64, 2, UnaryRepeatParams(1, 1, 8, r.fixed ? 8 : -248));  // fault: bad-parameter
}
CASE(BinaryBlockStrideHasEightBits) {
  Add(r.b, r.a, r.a, 64, 1, {1, r.Wrap(1, 8), 1, 8, 8, 8});  // fault: bad-parameter
}
CASE(SecondSourceOfACopiedStruct) {
  const BinaryRepeatParams strides(1, 1, 1, 8, 8, r.Wrap(8, 8));
  BinaryRepeatParams copy;
  copy = strides;
  Add(r.b, r.a, r.a, 64, 2, copy);  // fault: bad-parameter
}
CASE(StrideGrowsByArithmetic) {
  UnaryRepeatParams strides;
  strides.srcRepStride *= r.fixed ? 2 : 34;
  strides.srcRepStride /= 2;
  Abs(r.b, r.a, 64, 2, strides);  // fault: bad-parameter
}
CASE(StrideInCounterMode) {
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(65);
  Abs<float, false>(r.b, r.a, MASK_PLACEHOLDER, 1, {1, 1, r.Wrap(8, 8), 8});  // fault: bad-parameter
  SetMaskNorm();
}
CASE(CountOf64Bits) {
  Add(r.b, r.a, r.a, r.Wrap(64, 32));  // fault: bad-parameter
}
CASE(CompareCount) {
  CompareScalar(r.b.ReinterpretCast<uint8_t>(), r.a, 0.0F, CMPMODE::LT, r.Wrap(64, 32));  // fault: bad-parameter
}
CASE(DuplicateStride) {
  Duplicate(r.b, 0.0F, 64, 2, 1, r.Wrap(8, 8));  // fault: bad-parameter
}
CASE(CopyStride) {
  Copy(r.b, r.a, 64, 2, {1, 1, 8, r.Wrap(8, 16)});  // fault: bad-parameter
}
CASE(BrcbStride) {
  Brcb(r.b, r.a, 2, {1, r.Wrap(8, 16)});  // fault: bad-parameter
}
CASE(ReductionStride) {
  WholeReduceMax(r.b, r.a, 64, 2, 1, 1, r.Wrap(8, 32));  // fault: bad-parameter
}
CASE(PairReduceStride) {
  PairReduceSum(r.b, r.a, 2, 64, r.Wrap(1, 16), 1, 8);  // fault: bad-parameter
}
CASE(ReduceMaxCount) {
  const TPipe pipe;
  ReduceMax(r.b, r.a, r.b, r.Wrap(64, 32));  // fault: bad-parameter
}
CASE(MaskLength) {
  SetVectorMask<float>(r.Wrap(8, 32));  // fault: bad-parameter
}
CASE(BurstLength) {
  DataCopyPad(r.b, r.x, DataCopyParams(1, r.Wrap(32, 16), 0, 0), {});  // fault: bad-parameter
}
CASE(BurstGap) {
  DataCopyParams params(2, 1, 0, 0);
  params.srcGap = r.Wrap(1, 16);
  DataCopy(r.b, r.x, params);  // fault: bad-parameter
}
CASE(BurstCount) {
  DataCopyPad(r.x, r.a, DataCopyExtParams(r.Wrap(2, 16), 4, 0, 0, 0));  // fault: bad-parameter
}
CASE(GlobalGapOf32Bits) {
  DataCopyExtParams params(2, 4, 0, 0, 0);
  params.dstStride = r.Wrap(4, 32);
  DataCopyPad(r.x, r.a, params);  // fault: bad-parameter
}
CASE(PaddingLength) {
  DataCopyPad(r.b, r.x, {1, 4, 0, 0, 0}, {true, 0, r.Wrap(7, 8), 0.0F});  // fault: bad-parameter
}
CASE(GatherStride) {
  SetOffsets(r, 128, [](uint32_t i) { return i; });
  Gather(r.b, r.a, r.words, 0, 64, 2, r.Wrap(8, 16));  // fault: bad-parameter
}
CASE(GatherbConstructorTakesEightBits) {
  SetOffsets(r, 16, [](uint32_t i) { return 8 * i; });
  GatherRepeatParams params(1, r.fixed ? 8 : 264);
  if (r.fixed) params.dstRepStride = 264;
  const auto dst = r.b.ReinterpretCast<uint32_t>();
  Gatherb(dst, r.a.ReinterpretCast<uint32_t>(), r.words, 2, params);  // fault: bad-parameter
}
CASE(GatherMaskRepeats) {
  uint64_t kept = 0;
  GatherMask(r.b, r.a, 1, false, 0, {1, r.Wrap(1, 16), 8, 8}, kept);  // fault: bad-parameter
}
CASE(TransposeRepeats) {
  uint64_t dst[16];
  uint64_t src[16];
  for (uint32_t i = 0; i < 16; ++i) dst[i] = r.b.GetPhyAddr(8 * i), src[i] = r.a.GetPhyAddr(8 * i);
  TransDataTo5HD<float>(dst, src, {false, false, r.Wrap(1, 8), 0, 0});  // fault: bad-parameter
}
CASE(MergeRepeats) {
  const uint16_t lengths[] = {4, 4, 0, 0};
  MrgSort<float>(r.b, {r.a, r.a, r.a, r.a}, {lengths, false, 3, r.Wrap(1, 8)});  // fault: bad-parameter
}
CASE(MergeLength) {
  MrgSort4Info info;
  info.validBit = 3;
  info.elementLengths[0] = 4;
  info.elementLengths[1] = r.Wrap(4, 16);
  MrgSort<float>(r.b, {r.a, r.a, r.a, r.a}, info);  // fault: bad-parameter
}
CASE(IndexRepeats) {
  const TPipe pipe;
  CreateVecIndex(r.b, 0.0F, 64, r.Wrap(1, 8), 1, 8);  // fault: bad-parameter
}

CASE(UnusedStridesMayHoldAnything) {
  Abs(r.b, r.a, 8, 1, {1, 1 << 16, 256, 300});
  DataCopyPad(r.b[64], r.x, {1, 4, -4, -1, 0}, {});
}
CASE(ACastIsTheUsersOwn) {
  Abs(r.b, r.a, 64, 2, {1, 1, 8, static_cast<uint8_t>(r.Wrap(0, 8))});
  ascendc_assert(Read(r.b, 65) == 1);
}

template <class T, class U>
T RoundedUp(T value, U unit) {
  if (unit == 0) return 0;
  return (value + unit - 1) / unit * unit;
}

CASE(MembersBehaveLikeIntegers) {
  constexpr DataCopyExtParams kParams{2, 20, 0, 0, 0};
  static_assert(kParams.blockLen * kParams.blockCount == 40);
  DataCopyExtParams params = kParams;
  ascendc_assert(params.blockLen - 21 > 0 && params.blockCount - 3 < 0);
  ascendc_assert(RoundedUp(params.blockLen, 32) == 32 && min(params.blockLen, 8U) == 8);
  auto count = params.blockCount;
  const uint16_t before = count++;
  count += 65535;
  ascendc_assert(before == 2 && count == 2);
  params.blockCount -= 3;
  params.blockCount += 4;
  DataCopyPad(r.b, r.x, params, {});
  Drain();
  Adds(r.b, r.b, 1.0F, params.blockCount, params.blockCount, {1, 1, 1, 1});
  ascendc_assert(Read(r.b, params.blockLen - 3) == 12);
}

// ---- Inherited state

CASE(MaskNeverSet) {
  if (r.fixed) InitSocState();
  Abs<float, false>(r.b, r.a, MASK_PLACEHOLDER, 1, {});  // fault: uninitialized
}
CASE(CountNeverSet) {
  SetMaskCount();
  if (r.fixed) SetVectorMask<float, MaskMode::COUNTER>(8);
  Abs<float, false>(r.b, r.a, MASK_PLACEHOLDER, 1, {});  // fault: uninitialized
  SetMaskNorm();
}
CASE(APipeResetsTheModes) {
  TPipe pipe;
  Abs<float, false>(r.b, r.a, MASK_PLACEHOLDER, 1, {});
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(8);
  pipe.Reset();
  Abs<float, false>(r.b[64], r.a, MASK_PLACEHOLDER, 1, {});
  ascendc_assert(Read(r.b, 63) == 63 && Read(r.b, 127) == 63);
}
CASE(CompareMaskNeverSet) {
  if (r.fixed) SetCmpMask(r.a);
  GetCmpMask(r.b);  // fault: uninitialized
}
CASE(MergeResultNeverSet) {
  uint16_t taken[] = {4, 4, 0, 0};
  if (r.fixed) MrgSort<float>(r.b, {r.a, r.a, r.a, r.a}, {taken, true, 3, 1});
  Drain();
  GetMrgSortResult(taken[0], taken[1], taken[2], taken[3]);  // fault: uninitialized
}
CASE(SumNeverSet) {
  const TPipe pipe;
  if (r.fixed) ReduceSum(r.b, r.a, r.b, 8);
  GetAccVal<float>();  // fault: uninitialized
}
CASE(ScaleNeverSet) {
  if (r.fixed) SetDeqScale(half(1));
  Cast(r.b.ReinterpretCast<half>(), r.a.ReinterpretCast<int32_t>(), RoundMode::CAST_NONE, 8);  // fault: uninitialized
}
CASE(SizeNeverGiven) {
  if (r.fixed) r.x.SetGlobalBuffer(r.x.GetPhyAddr(0), 16);
  const uint64_t size = r.x[4].GetSize();  // fault: uninitialized
  ascendc_assert(!r.fixed || size == 16);
}

// ---- Rules on which the vendor's documents and its kernels disagree

CASE(SortOnOneBlock) {
  SetOffsets(r, 32, [](uint32_t i) { return i; });
  const LocalTensor<float> sorted = r.b[r.fixed ? 64 : 8];
  Sort32(sorted, r.a, r.words, 1);  // warning: 256 bytes
  ascendc_assert(Read(sorted, 0) == 31 && Read(sorted, 62) == 0);
}
CASE(SortInsideABlock) {
  SetOffsets(r, 32, [](uint32_t i) { return i; });
  Sort32(r.b, r.a[r.fixed ? 32 : 4], r.words, 1);  // fault: misaligned
}
CASE(GatherReversesEachRepeatInPlace) {
  SetOffsets(r, 128, [](uint32_t i) { return i ^ 63; });
  const LocalTensor<float> dst = r.fixed ? r.b : r.a;
  Gather(dst, r.a, r.words, 0, 128);  // warning: in place
  for (uint32_t i = 0; i < 128; ++i) ascendc_assert(Read(dst, i) == static_cast<float>(i ^ 63));
}
CASE(GatherInPlaceMovesGarbage) {
  SetOffsets(r, 64, [](uint32_t i) { return i ^ 63; });
  Adds(r.b, r.a, 0.0F, 8);
  Drain();
  Gather(r.fixed ? r.a : r.b, r.b, r.words, 0, 64);  // warning: in place
  ascendc_assert(Read(r.fixed ? r.a : r.b, 56) == 7);
}
CASE(GatherReadsAnEarlierRepeat) {
  SetOffsets(r, 128, [](uint32_t i) { return 127 - i; });
  Gather(r.fixed ? r.b : r.a, r.a, r.words, 0, 128);  // fault: bad-parameter
}
CASE(ReduceMaxInPlace) {
  const TPipe pipe;
  for (const uint32_t count : {1, 40, 64, 65, 130, 2112, 4095}) {
    DataCopy(r.a, r.x, kLength);
    Drain();
    ReduceMax(r.a[2], r.a, r.a, count, true);
    ascendc_assert(Read(r.a, 2) == static_cast<float>(count - 1) &&
                   Read(r.a.ReinterpretCast<uint32_t>(), 3) == count - 1);
    Drain();
  }
}
CASE(ReductionReadsAnEarlierRepeat) {
  WholeReduceMax(r.a[r.fixed ? 62 : 64], r.a, 64, r.fixed ? 1 : 2, 1, 1, 8);  // fault: bad-parameter
}

// ---- Calls as values, with the vendor's signatures

using Tensor = const LocalTensor<float>&;

template <void (*kCall)(Tensor, Tensor, Tensor, const int32_t&)>
void Apply(Rig& r) {
  kCall(r.b, r.a[8], r.a[16], 8);
}

CASE(CallsAsPointers) {
  Apply<Div>(r);
  ascendc_assert(Read(r.b, 0) == 0.5F);
  void (*addScalar)(Tensor, Tensor, const float&, uint64_t, uint8_t, const UnaryRepeatParams&) = Adds<float, false>;
  SetVectorMask<float>(2);
  addScalar(r.b, r.a, 5.0F, 64, 1, {});
  ascendc_assert(Read(r.b, 1) == 6 && Read(r.b, 4) == 0.6F);
  void (*convert)(const LocalTensor<half>&, Tensor, const RoundMode&, uint32_t) = Cast<half, float>;
  convert(r.b.ReinterpretCast<half>(), r.a, RoundMode::CAST_NONE, 8);
  ascendc_assert(Read(r.b.ReinterpretCast<half>(), 7) == 7);
}

}  // namespace
