// Compare and Select.
#include <algorithm>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

using AscendC::CMPMODE;

// Returns an integer that compares as the half does: its magnitude, negated if the half is negative. For a negative
// half with magnitude m, the absolute value of its bits is 2^15 - m, and flipping the sign bit of that gives -m.
ASCEND_SIM_INLINE Bits<Half> HalfKey(Bits<Half> bits) {
#ifdef __AVX512BW__
  const auto size = As<Bits<Half>>(_mm512_abs_epi16(As<__m512i>(bits)));  // NOLINT(portability-simd-intrinsics)
#else
  const auto size = Greater(bits, As<Bits<Half>>(-As<UnsignedOf<Bits<Half>>>(bits)));
#endif
  return size ^ (bits & INT16_MIN);
}

// NaN fails every test, NE too, and the two zeros are equal.
template <class T, CMPMODE kMode>
ASCEND_SIM_INLINE uint64_t Passes(Bits<T> a, Bits<T> b) {
  using V = Bits<T>;
  if constexpr (kMode == CMPMODE::LT) {
    return Passes<T, CMPMODE::GT>(b, a);
  } else if constexpr (kMode == CMPMODE::LE) {
    return Passes<T, CMPMODE::GE>(b, a);
  } else if constexpr (kMode == CMPMODE::NE) {
    return Passes<T, CMPMODE::GT>(a, b) | Passes<T, CMPMODE::GT>(b, a);
  } else {
    constexpr Test kTest = kMode == CMPMODE::EQ   ? Test::kEqual
                           : kMode == CMPMODE::GT ? Test::kGreater
                                                  : Test::kGreaterOrEqual;
    if constexpr (std::is_same_v<T, Half>) {
      const V size = kMode == CMPMODE::EQ ? b & kMagnitude<T> : Greater(a & kMagnitude<T>, b & kMagnitude<T>);
      return CompareLanes<kTest>(HalfKey(a), HalfKey(b),
                                 CompareLanes<Test::kGreaterOrEqual>(Splat<V>(kInfinity<T>), size));
    } else {
      return CompareLanes<kTest>(As<Vec<T>>(a), As<Vec<T>>(b));
    }
  }
}

// Stores the bits that test(a, b) returns, contiguously. If there is only one source, b is the scalar.
template <class T, int kSources, bool kOftenBroadcast = false, class Check>
ASCEND_SIM_INLINE void Pack(const Work& work, Check test) {
  using V = Bits<T>;
  constexpr int kTogether = kLanesOf<V> < 8 ? 2 : 1;  // vectors that make whole bytes
  using Word = Int<kTogether * kLanesOf<V> / 8>;
  const View& first = work.src[0];
  const View& second = work.src[kSources - 1];
  const auto run = [&](auto a, auto b) {
    const V scalar = Splat<V>(work.scalar);
    uint8_t* dst = work.dst.data;
    for (uint32_t rows = work.rows; rows != 0; --rows, a.Next(), b.Next()) {
      V block[2] = {scalar, scalar};
      constexpr bool kBroadcast = std::is_same_v<decltype(b), BlockCursor<true>>;
      if constexpr (kBroadcast) block[0] = b.template Read<V>(0, 0), block[1] = b.template Read<V>(1, 0);
      const auto bits = [&](int index) {
        return test(a.template Read<V>(index, kAllLanes<V>), kSources == 1 || kBroadcast
                                                                 ? block[kWidth < kBlock ? index % 2 : 0]
                                                                 : b.template Read<V>(index, kAllLanes<V>));
      };
#pragma GCC unroll 4
      for (int index = 0; index < kVectors; index += kTogether, dst += sizeof(Word)) {
        Store(dst, static_cast<Word>(kTogether == 1 ? bits(index) : bits(index) | bits(index + 1) << kLanesOf<V>));
      }
    }
  };
  if (Contiguous(first, second)) return run(Cursor<true>(first), Cursor<true>(second));
  if constexpr (kOftenBroadcast) {
    if (Contiguous(first) && second.blockPitch == 0) return run(Cursor<true>(first), BlockCursor<true>(second));
    if (Contiguous(second)) return run(BlockCursor<false>(first), Cursor<true>(second));
  }
  run(BlockCursor<false>(first), BlockCursor<false>(second));
}

template <class T, bool kScalar, CMPMODE kMode>
void CompareBy(const Work& work) {
  using V = Bits<T>;
  Pack<T, kScalar ? 1 : 2, !kScalar && kMode == CMPMODE::EQ>(work, [](V a, V b) { return Passes<T, kMode>(a, b); });
}

template <class T, bool kScalar>
void Compare(const Work& work) {
  switch (static_cast<CMPMODE>(work.mode)) {
    case CMPMODE::LT:
      return CompareBy<T, kScalar, CMPMODE::LT>(work);
    case CMPMODE::GT:
      return CompareBy<T, kScalar, CMPMODE::GT>(work);
    case CMPMODE::EQ:
      return CompareBy<T, kScalar, CMPMODE::EQ>(work);
    case CMPMODE::LE:
      return CompareBy<T, kScalar, CMPMODE::LE>(work);
    case CMPMODE::GE:
      return CompareBy<T, kScalar, CMPMODE::GE>(work);
    case CMPMODE::NE:
      return CompareBy<T, kScalar, CMPMODE::NE>(work);
  }
}

template <class T, bool kScalar>
void SelectFrom(const Work& work) {
  using V = Bits<T>;
  const View& second = work.src[kScalar ? 1 : 2];
  WithSpacedVectors<V>(work, Contiguous(work.src[1], second), [&](const auto vectors) {
    const V scalar = Splat<V>(work.scalar);
    Cursor<true> bits(work.src[0]);
    CursorFor<decltype(vectors)> dst(work.dst);
    SourceFor<decltype(vectors)> a(work.src[1]);
    SourceFor<decltype(vectors)> b(second);
    for (uint32_t rows = work.rows; rows != 0; --rows, bits.Next(), dst.Next(), a.Next(), b.Next()) {
      vectors.ForEach([&](int index, uint64_t lanes) {
        const int first = index * kLanesOf<V>;
        const uint64_t chosen =
            Load<std::make_unsigned_t<Int<(kLanesOf<V> + 7) / 8>>>(bits.Row() + (first / 8)) >> (first % 8);
        dst.Write(index, lanes,
                  Blend(chosen, a.template Read<V>(index, lanes), kScalar ? scalar : b.template Read<V>(index, lanes)));
      });
    }
  });
}

// A Select whose destination is one of its sources, as in a running maximum. It stores only the lanes that change.
// After a while such a Select changes almost nothing. So if no lane changes at the start of the first rows, it skips
// every group of 64 lanes that does not change. Otherwise it does not test for that, because the branch would often be
// mispredicted.
template <class T, bool kScalar>
void SelectInPlace(const Work& work, const View& other, uint64_t flip) {
  using V = Bits<T>;
  constexpr int kPerWord = 64 / kLanesOf<V>;
  const V scalar = Splat<V>(work.scalar);
  Cursor<true> bits(work.src[0]);
  Cursor<true> dst(work.dst);
  Cursor<true> src(other);
  uint64_t busy = 0;
  for (uint32_t row = 0; row < std::min(work.rows, 4U); ++row)
    busy |= Load<uint64_t>(bits.Row() + (row * work.src[0].pitch)) ^ flip;
  for (uint32_t rows = work.rows; rows != 0; --rows, bits.Next(), dst.Next(), src.Next()) {
#pragma GCC unroll 2
    for (int first = 0; first < kVectors; first += kPerWord) {
      const uint64_t changed = Load<uint64_t>(bits.Row() + (first * kLanesOf<V> / 8)) ^ flip;
      if ((changed | busy) == 0) continue;
#pragma GCC unroll 4
      for (int i = 0; i < kPerWord; ++i) {
        StoreSome(dst.Row() + (ptrdiff_t{first + i} * kWidth), kScalar ? scalar : src.Read<V>(first + i, 0),
                  changed >> (i * kLanesOf<V>));
      }
    }
  }
}

template <class T>
void Select(const Work& work) {
  const bool scalar = static_cast<AscendC::SELMODE>(work.mode) == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE;
  const View& first = work.src[1];
  const View& second = work.src[scalar ? 1 : 2];
  if (work.shortcuts && work.mask == FirstLanes(kRepeatBytes / sizeof(T)) && Contiguous(work.dst, first, second)) {
    const auto isDst = [&](const View& view) { return view.data == work.dst.data && view.pitch == work.dst.pitch; };
    if (isDst(first)) return (scalar ? SelectInPlace<T, true> : SelectInPlace<T, false>)(work, second, ~uint64_t{0});
    if (isDst(second)) return SelectInPlace<T, false>(work, first, 0);
  }
  scalar ? SelectFrom<T, true>(work) : SelectFrom<T, false>(work);
}

}  // namespace

void AddComparisons(Routines& routines) {
  routines.Add(Op::kCompare, Type::kHalf, Compare<Half, false>);
  routines.Add(Op::kCompare, Type::kFloat, Compare<float, false>);
  routines.Add(Op::kCompare, Type::kInt32, CompareBy<int32_t, false, CMPMODE::EQ>);
  routines.Add(Op::kCompareScalar, Type::kHalf, Compare<Half, true>);
  routines.Add(Op::kCompareScalar, Type::kFloat, Compare<float, true>);
  routines.Add(Op::kCompareScalar, Type::kInt32, CompareBy<int32_t, true, CMPMODE::EQ>);
  routines.AddBySize(Op::kSelect, Select<int16_t>, Select<int32_t>);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
