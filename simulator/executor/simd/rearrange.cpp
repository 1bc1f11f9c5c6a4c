// Routines that move elements between lanes.
#include <algorithm>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

constexpr int kBlockWidth = std::min(kWidth, kBlock);

template <class T>
void Broadcast(const Work& work) {
  using V = Vec<T, kBlockWidth / sizeof(T)>;
  Cursor<false> dst(work.dst);
  Cursor<true> src(work.src[0]);
  for (uint32_t rows = work.rows; rows != 0; --rows, dst.Next(), src.Next()) {
#pragma GCC unroll 8
    for (int index = 0; index < static_cast<int>(kRepeatBytes / sizeof(V)); ++index) {
      dst.Write(index, kAllLanes<V>, V{} + Load<T>(src.Row() + (index * sizeof(V) / kBlock * sizeof(T))));
    }
  }
}

OffsetRange RangeOf(const uint8_t* memory, const Region& offsets) {
  using V = Vec<uint32_t>;
  V lowest = ~V{};
  V highest = {};
  V any = {};
  ForEachRange(offsets, [&](uint64_t address, uint64_t bytes) {
    const auto take = [&](V some) {
      lowest = Lesser(lowest, some);
      highest = Greater(highest, some);
      any |= some;
    };
    const uint8_t* at = memory + address;
    for (; bytes >= sizeof(V); bytes -= sizeof(V), at += sizeof(V)) take(Load<V>(at));
    if (bytes != 0) take(Blend((1U << (bytes / 4)) - 1, Load<V>(at), Splat<V>(Load<uint32_t>(at))));
  });
  OffsetRange range = {UINT32_MAX, 0, 0};
  for (int lane = 0; lane < kLanesOf<V>; ++lane) {
    range = {Lesser<uint32_t>(range.lowest, lowest[lane]), Greater<uint32_t>(range.highest, highest[lane]),
             range.anyBits | any[lane]};
  }
  return range;
}

// This uses scalar loads, because the hosts' gather instructions are no faster.
template <class T>
void Gather(const Work& work) {
  const uint8_t* elements = work.src[1].data;
  const Mask mask = work.mask;
  const size_t lanes = work.lanes;
  const size_t unmasked = mask == FirstLanes(lanes) ? lanes / 4 * 4 : 0;
  Cursor<true> dst(work.dst);
  Cursor<true> offsets(work.src[0]);
  for (uint32_t rows = work.rows; rows != 0; --rows, dst.Next(), offsets.Next()) {
    size_t lane = 0;
#pragma GCC unroll 2
    for (; lane != unmasked; lane += 4) {
      const auto low = Load<uint64_t>(offsets.Row() + (4 * lane));
      const auto high = Load<uint64_t>(offsets.Row() + (4 * lane) + 8);
      Store(dst.Row() + (lane * sizeof(T)),
            Vec<T, 4>{Load<T>(elements + static_cast<uint32_t>(low)), Load<T>(elements + (low >> 32)),
                      Load<T>(elements + static_cast<uint32_t>(high)), Load<T>(elements + (high >> 32))});
    }
    for (; lane < lanes; ++lane) {
      if ((mask >> lane & 1) != 0)
        Store(dst.Row() + (lane * sizeof(T)), Load<T>(elements + Load<uint32_t>(offsets.Row() + (4 * lane))));
    }
  }
}

void GatherBlocks(const Work& work) {
  const uint8_t* blocks = work.src[1].data;
  const ptrdiff_t blockPitch = work.dst.blockPitch;
  Cursor<true> dst(work.dst);
  Cursor<true> offsets(work.src[0]);
  for (uint32_t rows = work.rows; rows != 0; --rows, dst.Next(), offsets.Next()) {
#pragma GCC unroll 8
    for (ptrdiff_t block = 0; block < 8; ++block)
      std::memcpy(dst.Row() + (block * blockPitch), blocks + Load<uint32_t>(offsets.Row() + (4 * block)), kBlock);
  }
}

// Returns one vector of the lanes that the fixed pattern `kPattern` keeps from the next 2 or 4 vectors.
template <class V, int kPattern>
ASCEND_SIM_INLINE V TakePattern(const Cursor<true>& src, int index) {
  const auto read = [&](int i) { return src.template Read<V>(index + i, kAllLanes<V>); };
  if constexpr (kPattern <= 2) {
    return Shuffle<EveryOther<kPattern - 1>>(read(0), read(1));
  } else {
    using First = EveryOther<(kPattern - 3) % 2>;
    return Shuffle<EveryOther<(kPattern - 3) / 2>>(Shuffle<First>(read(0), read(1)), Shuffle<First>(read(2), read(3)));
  }
}

// Returns the number of source lanes that it has handled. The caller handles the rest.
template <class V, int kPattern>
uint32_t TakePatternFromRow(const Cursor<true>& src, uint32_t lanes, uint8_t*& dst) {
  constexpr int kStep = kPattern <= 2 ? 2 : 4;
  int index = 0;
  for (; (index + kStep) * kLanesOf<V> <= static_cast<int>(lanes); index += kStep, dst += sizeof(V))
    Store(dst, TakePattern<V, kPattern>(src, index));
  return index * kLanesOf<V>;
}

template <class T>
void Compress(const Work& work) {
  using V = Vec<T>;
  static constexpr decltype(&TakePatternFromRow<V, 1>) kByPattern[] = {
      TakePatternFromRow<V, 1>, TakePatternFromRow<V, 2>, TakePatternFromRow<V, 3>,
      TakePatternFromRow<V, 4>, TakePatternFromRow<V, 5>, TakePatternFromRow<V, 6>};
  const bool fixed = work.mode != 0;
  const bool byShuffle = fixed && work.mode < 7 && Contiguous(work.src[0]);
  const bool joined = fixed && Contiguous(work.src[0]) && work.lanes % 4 == 0 &&
                      work.src[0].pitch == static_cast<ptrdiff_t>(work.lanes * sizeof(T));
  const uint32_t lanes = joined ? work.lanes * work.rows : work.lanes;
  uint8_t* dst = work.dst.data;
  Cursor<false> src(work.src[0]);
  Cursor<true> plain(work.src[0]);
  Cursor<true> pattern(work.src[fixed ? 0 : 1]);
  for (uint32_t rows = joined ? 1 : work.rows; rows != 0; --rows, src.Next(), plain.Next(), pattern.Next()) {
    for (uint32_t lane = byShuffle ? kByPattern[work.mode - 1](plain, lanes, dst) : 0; lane < lanes; lane += 64) {
      uint64_t word = fixed ? FixedPattern(work.mode) : Load<uint64_t>(pattern.Row() + (lane / 8));
      word &= static_cast<uint64_t>(FirstLanes(lanes - lane));
      for (int index = static_cast<int>(lane) / kLanesOf<V>; word != 0; ++index, word >>= kLanesOf<V>) {
        dst = StorePacked(dst, src.template Read<V>(index, word & kAllLanes<V>), word & kAllLanes<V>);
      }
    }
  }
}

// Each vector of `rows` consists of 16-byte parts. The parts at the same position in all rows form a square matrix, and
// this transposes each of them.
template <class V, int kSide>
ASCEND_SIM_INLINE void TransposeSquares(V (&rows)[kSide]) {
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
    V zipped[kSide];
#pragma GCC unroll 8
    for (int i = 0; i < kSide / 2; ++i) {
      zipped[2 * i] = Shuffle<Zip<kSide, 0>>(rows[i], rows[i + (kSide / 2)]);
      zipped[(2 * i) + 1] = Shuffle<Zip<kSide, 1>>(rows[i], rows[i + (kSide / 2)]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kSide; ++i) rows[i] = zipped[i];
  }
}

// Interleaves parts kFirst and kFirst + 2 of two vectors that have four 16-byte parts each.
template <int kFirst>
struct ZipParts {
  static constexpr int At(int lane, int lanes) {
    const int perPart = lanes / 4;
    const int part = lane / perPart;
    return (part % 2 * lanes) + ((kFirst + (part / 2 * 2)) * perPart) + (lane % perPart);
  }
};

// Swaps the middle two of a vector's four parts.
struct SwapMiddleParts {
  static constexpr int At(int lane, int /*lanes*/) { return (lane / 2 % 2 * 4) + (lane / 4 * 2) + (lane % 2); }
};

// Transposes one repeat on a host with 64-byte vectors, each of which holds two blocks.
template <class T>
ASCEND_SIM_INLINE void TransposeWide(const TileWork& work, ptrdiff_t from, ptrdiff_t to) {
  using V = Vec<T, 2 * kBlock / sizeof(T)>;
  using Longs = Vec<int64_t, 8>;
  constexpr int kSide = 16 / sizeof(T);
  V rows[8 / kSide][kSide];
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i)
    rows[i / kSide][i % kSide] = Join<V>(Load<HalfOf<V>>(work.src[i] + from), Load<HalfOf<V>>(work.src[i + 8] + from));
#pragma GCC unroll 2
  for (auto& squares : rows) TransposeSquares(squares);
  const auto store = [&](int low, int high, Longs both) {
    Store(work.dst[low] + to, Part<0>(both));
    Store(work.dst[high] + to, Part<1>(both));
  };
#pragma GCC unroll 8
  for (int j = 0; j < kSide; ++j) {
    const auto first = As<Longs>(rows[0][j]);
    if constexpr (sizeof(T) == 2) {
      store(j, j + 8, Shuffle<SwapMiddleParts>(first, first));
    } else {
      store(2 * j, (2 * j) + 1, Shuffle<ZipParts<0>>(first, As<Longs>(rows[1][j])));
      store((2 * j) + 8, (2 * j) + 9, Shuffle<ZipParts<1>>(first, As<Longs>(rows[1][j])));
    }
  }
}

// Transposes one repeat. Destination j gets element j of each of the 16 sources. For 32-bit elements these fill
// destinations 2j and 2j + 1, and for 8-bit elements the operands are half blocks. The whole tile is read before any of
// it is written, so it can be transposed in place.
template <class T>
ASCEND_SIM_INLINE void TransposeTile(const TileWork& work, ptrdiff_t from, ptrdiff_t to) {
  constexpr int kSide = 16 / sizeof(T);
  constexpr int kParts = sizeof(T) == 1 ? 1 : kBlockWidth / 16;  // squares in a vector
  constexpr int kColumns = sizeof(T) == 1 ? 1 : 2;               // squares across a source
  constexpr int kBands = 16 / kSide / kParts;
  using V = Vec<T, kSide * kParts>;
  V squares[kBands * kColumns][kSide];
#pragma GCC unroll 8
  for (int square = 0; square < kBands * kColumns; ++square) {
    const ptrdiff_t offset = from + (square % kColumns * 16);
    const uint8_t* const* src = work.src + (square / kColumns * kParts * kSide);
#pragma GCC unroll 16
    for (int i = 0; i < kSide; ++i) {
      if constexpr (kParts == 1) {
        squares[square][i] = Load<V>(src[i] + offset);
      } else {
        squares[square][i] = Join<V>(Load<HalfOf<V>>(src[i] + offset), Load<HalfOf<V>>(src[i + kSide] + offset));
      }
    }
    TransposeSquares(squares[square]);
  }
#pragma GCC unroll 8
  for (int square = 0; square < kBands * kColumns; ++square) {
    const int byte = square / kColumns * static_cast<int>(sizeof(V));
#pragma GCC unroll 16
    for (int i = 0; i < kSide; ++i) {
      const int element = (square % kColumns * kSide) + i;
      Store(work.dst[sizeof(T) == 4 ? (2 * element) + (byte / kBlock) : element] + to + (byte % kBlock),
            squares[square][i]);
    }
  }
}

template <class T>
void Transpose(const TileWork& work) {
  const ptrdiff_t srcPitch = work.srcPitch;
  const ptrdiff_t dstPitch = work.dstPitch;
  const ptrdiff_t rows = work.rows;
  Cursor<true> ahead({nullptr, 0, 0, work.prefetch, work.prefetchPitch});
  for (ptrdiff_t row = 0; row < rows; ++row, ahead.Next()) {
    ahead.Prefetch(2 * kRepeatBytes);
    if (work.streams) {  // The host's own prefetcher cannot follow 16 streams.
#pragma GCC unroll 8
      for (ptrdiff_t i = 0; i < 8; ++i) __builtin_prefetch(work.src[(2 * i) + (row % 2)] + ((row + 8) * srcPitch));
    }
    if constexpr (kWidth > kBlock && sizeof(T) > 1) {
      TransposeWide<T>(work, row * srcPitch, row * dstPitch);
    } else {
      TransposeTile<T>(work, row * srcPitch, row * dstPitch);
    }
  }
}

}  // namespace

void AddRearrangements(Routines& routines) {
  routines.AddBySize(Op::kBrcb, Broadcast<int16_t>, Broadcast<int32_t>);
  routines.AddBySize(Op::kGather, Gather<int16_t>, Gather<int32_t>);
  routines.AddBySize(Op::kGatherMask, Compress<int16_t>, Compress<int32_t>);
  routines.Add(Op::kGatherb, Type::kUint32, GatherBlocks);
  routines.offsetRange = RangeOf;
  routines.transpose[1] = Transpose<int8_t>;
  routines.transpose[2] = Transpose<int16_t>;
  routines.transpose[4] = Transpose<int32_t>;
}

}  // namespace ascend_sim::ASCEND_SIM_SET
