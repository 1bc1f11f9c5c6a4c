// Mistakes that break no rule. The simulator gives the device's result, or a pessimistic one if that is not documented.
#pragma once

#include "example.h"

constexpr uint32_t kMinusInfinity = 0xFF800000;
constexpr uint32_t kNanWithPayload = 0x7FC01234;

EXAMPLE(PadWithTheLowestFiniteValue, 1) {
  Fill(r.a, FromBits(fixed ? kMinusInfinity : 0xFF7FFFFF), 64);
  Fill(r.a, FromBits(kMinusInfinity), 40);
  WholeReduceMax(r.b, r.a, 64, 1, 1, 1, 8);
  r.Expect(Read(r.b, 0) == FromBits(kMinusInfinity));  // wrong
}

EXAMPLE(IsPadAloneChoosesNothing, 1) {
  const uint8_t right = fixed ? 3 : 0;
  DataCopyPad(r.a, r.x[1], Burst(20), {true, 0, right, -1.0F});
  r.Expect(Read(r.a, 7) == -1);  // wrong
}

EXAMPLE(SignedShiftKeepsTheSign, 1) {
  Write(As<int32_t>(r.a), 0, 1);
  if (fixed) ShiftLeft(As<uint32_t>(r.b), As<uint32_t>(r.a), 31U, 1);
  if (!fixed) ShiftLeft(As<int32_t>(r.b), As<int32_t>(r.a), 31, 1);
  r.Expect(Read(As<uint32_t>(r.b), 0) == 0x80000000);  // wrong
}

EXAMPLE(NotEqualNeverFindsNan, 1) {
  Load(r);
  Write(r.a, 2, FromBits(kNanWithPayload));
  Compare(As<uint8_t>(r.b), r.a, r.a, fixed ? CMPMODE::EQ : CMPMODE::NE, 64);
  const uint64_t bits = Read(As<uint64_t>(r.b), 0);
  r.Expect((fixed ? ~bits : bits) == 4);  // wrong
}

EXAMPLE(IndexKeptInAHalf, 1) {
  Fill(r.a, 2049);
  if (!fixed) Cast(As<half>(r.b), r.a, RoundMode::CAST_RINT, 8);
  Drain();
  if (!fixed) Cast(r.a, As<half>(r.b), RoundMode::CAST_NONE, 8);
  r.Expect(Read(r.a, 0) == 2049);  // wrong
}

EXAMPLE(IndexOfANan, 1) {
  Load(r);
  Write(r.a, 5, FromBits(fixed ? 0x7F800000 : kNanWithPayload));
  WholeReduceMax(r.b, r.a, 64, 1, 1, 1, 8);
  r.Expect(Read(As<uint32_t>(r.b), 1) == 5);  // wrong
}

EXAMPLE(IndexAmongBothZeros, 1) {
  Fill(r.a, -1);
  Write(r.a, 3, -0.0F);
  Write(r.a, 9, 0.0F);
  if (fixed) Adds(r.a, r.a, 0.0F, 64);
  Drain();
  WholeReduceMax(r.b, r.a, 64, 1, 1, 1, 8);
  r.Expect(Read(As<uint32_t>(r.b), 1) == 3);  // wrong
}

EXAMPLE(BitsCarriedThroughMax, 1) {
  Fill(r.a, FromBits(kNanWithPayload));
  if (fixed) Max(As<int32_t>(r.b), As<int32_t>(r.a), As<int32_t>(r.a), 8);
  if (!fixed) Max(r.b, r.a, r.a, 8);
  r.Expect(Read(As<uint32_t>(r.b), 0) == kNanWithPayload);  // wrong
}

inline uint32_t FirstInSortedOrder(Rig& r) {
  CreateVecIndex(As<int32_t>(r.b), 0, 32);
  Drain();
  Sort32(r.c, r.a, As<uint32_t>(r.b), 1);
  return Read(As<uint32_t>(r.c), 1);
}

EXAMPLE(SortPutsNanFirst, 1) {
  Load(r);
  Write(r.a, 5, FromBits(fixed ? 0x7F800000 : kNanWithPayload));
  r.Expect(FirstInSortedOrder(r) == 5);  // wrong
}

EXAMPLE(SortTiesBothZeros, 1) {
  Fill(r.a, -1);
  Write(r.a, 3, 0.0F);
  Write(r.a, 9, -0.0F);
  if (fixed) Adds(r.a, r.a, 0.0F, 32);
  r.Expect(FirstInSortedOrder(r) == 3);  // wrong
}

EXAMPLE(AtomicMaxOfANan, 1) {
  Fill(r.a, FromBits(fixed ? 0x7F800000 : kNanWithPayload));
  SetAtomicMax<float>();
  DataCopy(r.y, r.a, 8);
  SetAtomicNone();
  Drain();
  DataCopy(r.b, r.y, 8);
  r.Expect(!(Read(r.b, 0) < 1));  // wrong
}
