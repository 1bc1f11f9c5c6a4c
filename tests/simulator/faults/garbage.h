#pragma once

#include "example.h"

EXAMPLE(CopyOutWhatNobodyWrote, 1) {
  Fill(r.a, 1, fixed ? 64 : 63);
  DataCopy(r.y, r.a, 64);  // fault: uninitialized
}

EXAMPLE(ReadWhatNobodyWrote, 1) {
  Fill(r.a, 1, 5);
  r.a.GetValue(fixed ? 4 : 5);  // fault: uninitialized
}

EXAMPLE(DataCopyDropsTheTail, 1) {
  if (fixed) DataCopyPad(r.a, r.x, Burst(52), {});
  if (!fixed) DataCopy(r.a, r.x, 13);
  Drain();
  Adds(r.b, r.a, 1.0F, 13);  // also
  Drain();
  DataCopyPad(r.y, r.b, Burst(52));  // fault: uninitialized
}

EXAMPLE(CompareDropsTheTail, 1) {
  Load(r);
  CompareScalar(As<uint8_t>(r.b), r.a, 70.0F, CMPMODE::LT, fixed ? 128 : 96);
  Drain();
  As<uint32_t>(r.b).GetValue(2);  // fault: uninitialized
}

EXAMPLE(ReduceOverAnUnfilledTail, 1) {
  Load(r, 40);
  if (fixed) Fill(r.a[40], FromBits(0xFF800000), 24);
  WholeReduceMax(r.b, r.a, 64, 1, 1, 1, 8);  // also
  Drain();
  r.Expect(r.b.GetValue(0) == 39);  // fault: uninitialized
}

EXAMPLE(CountedReductionEndsInARepeat, 1) {
  Load(r);
  SetMaskCount();
  const uint64_t count[] = {fixed ? 128U : 100U, 0};
  WholeReduceMax(r.b, r.a, count, 1, 1, 1, 8);  // also
  SetMaskNorm();
  Drain();
  r.b.GetValue(2);  // fault: uninitialized
}

EXAMPLE(BlockReduceLeavesMaskedSlots, 1) {
  Load(r);
  BlockReduceMax(r.b, r.a, 1, fixed ? 57 : 56, 1, 1, 8);
  Drain();
  DataCopy(r.y, r.b, 8);  // fault: uninitialized
}

EXAMPLE(CompareIgnoresItsMask, 1) {
  Fill(r.a, 1, 5);
  Duplicate(As<uint16_t>(r.c), uint16_t{0x1F}, 1);
  CompareScalar(As<uint8_t>(r.b), r.a, 1.0F, CMPMODE::EQ, 5, 1, {});  // also
  Drain();
  if (fixed) And(As<uint16_t>(r.b), As<uint16_t>(r.b), As<uint16_t>(r.c), 1);
  Drain();
  r.Expect(As<uint16_t>(r.b).GetValue(0) == 0x1F);  // fault: uninitialized
}

EXAMPLE(SelectChoosesGarbage, 1) {
  Fill(r.a, 1, 5);
  Write(As<uint64_t>(r.b), 0, uint64_t{fixed ? 0x1FU : 0x3FU});
  Select(r.c, As<uint8_t>(r.b), r.a, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);  // also
  Drain();
  DataCopy(r.y, r.c, 64);  // fault: uninitialized
}

EXAMPLE(BrcbReadsGroupsOfEight, 1) {
  Fill(r.a, 1, 3);
  Brcb(r.b, r.a, 1, {1, 8});  // also
  Drain();
  DataCopy(r.y, r.b, fixed ? 24 : 32);  // fault: uninitialized
}

// Byte 3 of the upper half of row 5 is garbage, and lands in byte 5 of the upper half of row 3.
EXAMPLE(ByteTransposeCarriesGarbage, 1) {
  Load(r);
  DataCopyPad(r.a[5 * 8], r.x, Burst(16), {false, 0, 1, 0.0F});  // also
  LocalTensor<uint8_t> to[16];
  LocalTensor<uint8_t> from[16];
  for (uint32_t i = 0; i < 16; ++i) {
    to[i] = As<uint8_t>(r.b)[i * 32];
    from[i] = As<uint8_t>(r.a)[i * 32];
    if (i != 3) Write(As<uint8_t>(r.a), (5 * 32) + 16 + i, uint8_t{0});
  }
  TransDataTo5HD<uint8_t>(to, from, {true, true, 1, 0, 0});
  for (uint32_t i = 0; i < 256; ++i) {
    if (i != (3 * 16) + 5) Read(to[i / 16], 16 + (i % 16));
  }
  to[3].GetValue(fixed ? 20 : 21);  // fault: uninitialized
}

EXAMPLE(SortReadsGroupsOf32, 1) {
  Load(r, 24);
  CreateVecIndex(As<int32_t>(r.b), 0, 32);
  if (fixed) Duplicate(r.a[24], FromBits(0xFF800000), 8);
  Drain();
  Sort32(r.c, r.a, As<uint32_t>(r.b), 1);  // also
  Drain();
  r.Expect(r.c.GetValue(0) == 23);  // fault: uninitialized
}

EXAMPLE(SortCarriesAGarbageIndex, 1) {
  Load(r, 32);
  Fill(r.b, 0, 24);
  Sort32(r.c, r.a, As<uint32_t>(r.b), 1);  // also
  Drain();
  DataCopyPad(r.y, r.c[fixed ? 16 : 8], Burst(64));  // fault: uninitialized
}

EXAMPLE(SpareBytesOfAHalfRecord, 1) {
  Fill(r.a, 0);
  Sort32(As<half>(r.c), As<half>(r.a), As<uint32_t>(r.a), 1);  // also
  Drain();
  As<uint16_t>(r.c).GetValue(fixed ? 0 : 1);  // fault: uninitialized
}

EXAMPLE(PaddingWithoutAValue, 1) {
  DataCopyPad(r.a, r.x, Burst(20), {fixed, 0, 1, 0.0F});  // also
  Drain();
  DataCopy(r.y, r.a, 8);  // fault: uninitialized
}

EXAMPLE(GatherMaskBeyondKept, 1) {
  Load(r);
  Fill(r.c, -1);
  Write(As<uint64_t>(r.b), 0, uint64_t{0b10101});
  uint64_t kept = 0;
  GatherMask(r.c, r.a, As<uint32_t>(r.b), false, 0, {1, 1, 8, 0}, kept);  // also
  Drain();
  DataCopyPad(r.y, r.c, Burst(fixed ? kept * 4 : 32));  // fault: uninitialized
}

EXAMPLE(GatherMaskKeepsGarbage, 1) {
  Load(r, 136);
  uint64_t kept = 0;
  GatherMask(r.c, r.a, 2, false, 0, {1, 3, 8, 0}, kept);  // also
  Drain();
  DataCopyPad(r.y, r.c, Burst(fixed ? 68 * 4 : 69 * 4));  // fault: uninitialized
}

EXAMPLE(GatherMaskSteeredByGarbage, 1) {
  Load(r, 40);
  CompareScalar(As<uint8_t>(r.b), r.a, 7.0F, CMPMODE::LT, 64);  // also
  Drain();
  uint64_t kept = 0;
  GatherMask(r.c, r.a, As<uint32_t>(r.b), true, fixed ? 37 : 41, {1, 1, 8, 0}, kept);  // fault: uninitialized
}

EXAMPLE(GatherByGarbageOffsets, 1) {
  Load(r);
  Fill(r.b, 0, 7);
  Gather(r.c, r.a, As<uint32_t>(r.b), 0, fixed ? 7 : 8);  // fault: uninitialized
}

EXAMPLE(HalfOfAWideAnd, 1) {
  Load(r);
  And(As<uint16_t>(r.b), As<uint16_t>(r.a), As<uint16_t>(r.a), fixed ? 128 : 64);
  Drain();
  DataCopy(r.y, r.b, 64);  // fault: uninitialized
}

EXAMPLE(MaskChangedByGatherMask, 1) {
  Load(r);
  SetVectorMask<float>(64);
  uint64_t kept = 0;
  GatherMask(r.b, r.a, 1, true, 8, {1, 1, 8, 0}, kept);
  if (fixed) SetVectorMask<float>(64);
  Adds<float, false>(r.c, r.a, 1.0F, MASK_PLACEHOLDER, 1, {});
  Drain();
  DataCopy(r.y, r.c, 64);  // fault: uninitialized
}
