// Iterates over the repeats of an instruction, one host vector at a time. It handles masks and block strides.
#pragma once

#include "executor/simd/numbers.h"
#include "executor/simd/routines.h"

namespace ascend_sim::ASCEND_SIM_SET {

constexpr int kVectors = kRepeatBytes / kWidth;  // in a repeat
constexpr int kBlock = kBlockBytes;

// Each of these adds the routines of one file to the table.
void AddLanewise(Routines& routines);
void AddExtremes(Routines& routines);
void AddCopies(Routines& routines);
void AddMath(Routines& routines);
void AddCasts(Routines& routines);
void AddComparisons(Routines& routines);
void AddReductions(Routines& routines);
void AddElementReductions(Routines& routines);
void AddRearrangements(Routines& routines);
void AddSorts(Routines& routines);

template <class V>
constexpr uint64_t kAllLanes = ~uint64_t{0} >> (64 - kLanesOf<V>);

// Returns the mask's bits for host vector `index` of a repeat.
template <class V>
ASCEND_SIM_INLINE uint64_t LanesOf(Mask mask, int index) {
  const int first = index * kLanesOf<V>;
  return static_cast<uint64_t>(first < 64 ? mask : mask >> 64) >> (first % 64) & kAllLanes<V>;
}

// Steps through the rows of an operand. If `kPlain` is true, the blocks of a row are contiguous.
template <bool kPlain>
class Cursor {
 public:
  explicit Cursor(const View& view)
      : row_(view.data),
        pitch_(view.pitch),
        blockPitch_(view.blockPitch),
        prefetch_(view.prefetch),
        prefetchPitch_(view.prefetchPitch) {}

  ASCEND_SIM_INLINE void Next(int rows = 1) {
    row_ += rows * pitch_;
    prefetch_ += rows * prefetchPitch_;
  }
  ASCEND_SIM_INLINE uint8_t* Row() const { return row_; }

  ASCEND_SIM_INLINE void Prefetch(int bytes) const {
#pragma GCC unroll 8
    for (int line = 0; line < bytes; line += 64) PrefetchLine(prefetch_ + line);
  }

  // Returns vector `index` of the row, and prefetches. Only the lanes in `lanes` are certain to be right.
  template <class V>
  ASCEND_SIM_INLINE V Read(int index, uint64_t lanes) const {
    if (index * sizeof(V) % 64 == 0) PrefetchLine(prefetch_ + (index * sizeof(V)));
    return Reread<V>(index, lanes);
  }

  // Like Read, but without prefetching.
  template <class V>
  ASCEND_SIM_INLINE V Reread(int index, [[maybe_unused]] uint64_t lanes) const {
    const uint8_t* at = At(index * sizeof(V));
    if constexpr (!kPlain && sizeof(V) > kBlock) {
      if (blockPitch_ != kBlock && (lanes >> (kLanesOf<V> / 2)) != 0)
        return Join<V>(Load<HalfOf<V>>(at), Load<HalfOf<V>>(at + blockPitch_));
    }
    return LoadOnce<V>(at);
  }

  template <class V>
  ASCEND_SIM_INLINE void Write(int index, uint64_t lanes, V value) const {
    uint8_t* at = At(index * sizeof(V));
    if constexpr (!kPlain && sizeof(V) > kBlock) {
      if (blockPitch_ != kBlock) {
        const uint64_t low = lanes & kAllLanes<HalfOf<V>>;
        StoreSome(at, value, low);
        if (low != lanes) StoreSome(at + blockPitch_ - kBlock, value, lanes ^ low);
        return;
      }
    }
    lanes == kAllLanes<V> ? Store(at, value) : StoreSome(at, value, lanes);
  }

 protected:
  ASCEND_SIM_INLINE uint8_t* At(ptrdiff_t byte) const {
    return row_ + (kPlain ? byte : (byte / kBlock * blockPitch_) + (byte % kBlock));
  }

 private:
  uint8_t* row_;
  ptrdiff_t pitch_;
  ptrdiff_t blockPitch_;
  const uint8_t* prefetch_;
  ptrdiff_t prefetchPitch_;
};

// A cursor for an operand with any block stride and with all lanes enabled, so that an access needs no test. If `kSame`
// is true, the block stride is 0.
template <bool kSame>
class BlockCursor : public Cursor<false> {
 public:
  using Cursor::Cursor;

  template <class V>
  ASCEND_SIM_INLINE V Read(int index, uint64_t /*lanes*/) const {
    const ptrdiff_t byte = index * sizeof(V) % (kSame ? kBlock : kRepeatBytes);
    if (!kSame && index == 0) Prefetch(kRepeatBytes);
    if constexpr (sizeof(V) <= kBlock) {
      return Load<V>(At(byte));
    } else {
      return Join<V>(Load<HalfOf<V>>(At(byte)), Load<HalfOf<V>>(At(kSame ? 0 : byte + kBlock)));
    }
  }

  template <class V>
  ASCEND_SIM_INLINE void Write(int index, uint64_t /*lanes*/, V value) const {
    const ptrdiff_t byte = index * sizeof(V);
    if constexpr (sizeof(V) <= kBlock) {
      Store(At(byte), value);
    } else {
      Store(At(byte), Part<0>(value));
      Store(At(byte + kBlock), Part<1>(value));
    }
  }
};

// A cursor for rows of one block, on a host whose vectors hold two. A whole vector would overlap the next row, whose
// load would then have to wait for this row's store.
class NarrowCursor : public Cursor<true> {
 public:
  using Cursor::Cursor;

  template <class V>
  ASCEND_SIM_INLINE V Read(int /*index*/, uint64_t /*lanes*/) const {
    Prefetch(kBlock);
    return Join<V>(Load<HalfOf<V>>(Row()), HalfOf<V>{});
  }
  template <class V>
  ASCEND_SIM_INLINE void Write(int /*index*/, uint64_t lanes, V value) const {
    StoreSome(Row(), Part<0>(value), lanes);
  }
};

// What a loop over the repeats may assume. A routine is compiled once for each layout that it uses.
enum class RowLayout : uint8_t {
  kWhole,    // contiguous rows, with every lane enabled
  kMasked,   // contiguous rows
  kCounted,  // contiguous rows that reach into each of their vectors
  kSpaced,   // every lane is enabled, and the destination's rows are contiguous
  kSpread,   // the general case
};

// Describes one repeat as `kCount` host vectors of type V, with the enabled lanes of each.
template <RowLayout kLayout, class V, int kCount = kVectors>
class RepeatVectors {
 public:
  static constexpr int kMaxVectors = kCount;
  static constexpr bool kWhole = kLayout == RowLayout::kWhole || kLayout == RowLayout::kSpaced;
  static constexpr bool kIsSpaced = kLayout == RowLayout::kSpaced;
  static constexpr bool kIsPlain = kLayout != RowLayout::kSpread;

  RepeatVectors(Mask mask, uint32_t lanes) : count_(static_cast<int>((lanes + kLanesOf<V> - 1) / kLanesOf<V>)) {
    if constexpr (!kWhole) {
#pragma GCC unroll 4
      for (int index = 0; index < kCount; ++index) lanes_[index] = LanesOf<V>(mask, index);
    }
  }

  ASCEND_SIM_INLINE uint64_t Lanes(int index) const {
    return kWhole ? kAllLanes<V> : index < kCount ? lanes_[index] : 0;
  }
  ASCEND_SIM_INLINE int Count() const { return kWhole || kLayout == RowLayout::kCounted ? kCount : count_; }

  // Calls visit(index, lanes).
  template <class Visit>
  ASCEND_SIM_INLINE void ForEach(Visit&& visit) const {
    if constexpr (kWhole || kCount <= 4) {
#pragma GCC unroll 8
      for (int index = 0; index < kCount; ++index) {
        if (index != 0 && index >= Count()) break;
        visit(index, Lanes(index));
      }
    } else {
#pragma GCC unroll 1
      for (int index = 0; index < count_; ++index) visit(index, lanes_[index]);
    }
  }

 private:
  int count_;
  uint64_t lanes_[kCount];
};

// Calls run(vectors) with the most specific layout that applies. kMasked is used only with 64-byte vectors, because
// narrower ones gain little from it.
template <class V, int kCount = kVectors, class Run>
ASCEND_SIM_INLINE void WithVectors(Mask mask, uint32_t lanes, bool contiguous, Run&& run) {
  if (contiguous && mask == FirstLanes(kCount * kLanesOf<V>))
    return run(RepeatVectors<RowLayout::kWhole, V, kCount>(mask, lanes));
  if constexpr (kWidth > kBlock) {
    if (contiguous) return run(RepeatVectors<RowLayout::kMasked, V, kCount>(mask, lanes));
  }
  run(RepeatVectors<RowLayout::kSpread, V, kCount>(mask, lanes));
}

template <class V, int kCount = kVectors, class Run>
ASCEND_SIM_INLINE void WithVectors(const Work& work, bool contiguous, Run&& run) {
  WithVectors<V, kCount>(work.mask, work.lanes, contiguous, run);
}

template <class... Views>
ASCEND_SIM_INLINE bool Contiguous(const Views&... views) {
  return ((views.blockPitch == kBlock) && ...);
}

template <class VectorsType>
using CursorFor = Cursor<std::decay_t<VectorsType>::kIsPlain>;

template <class VectorsType>
using SourceFor = std::conditional_t<std::decay_t<VectorsType>::kIsSpaced, BlockCursor<false>, CursorFor<VectorsType>>;

// Like WithVectors, but it also uses the layout kSpaced. The routine must read through SourceFor.
template <class V, class Run>
ASCEND_SIM_INLINE void WithSpacedVectors(const Work& work, bool contiguousSources, Run&& run) {
  if (!contiguousSources && Contiguous(work.dst) && work.mask == FirstLanes(kVectors * kLanesOf<V>))
    return run(RepeatVectors<RowLayout::kSpaced, V>(work.mask, work.lanes));
  WithVectors<V>(work, contiguousSources && Contiguous(work.dst), run);
}

// Computes dst = function(a, b). The first `kSources` of a and b are sources, and the others are the scalar.
// `kOftenSpaced` adds faster loops for the operands that reductions of short rows have.
template <class T, int kSources, bool kOftenSpaced = false, class Function>
ASCEND_SIM_INLINE void Map(const Work& work, Function function) {
  using V = Bits<T>;
  const View& first = kSources > 0 ? work.src[0] : work.dst;
  const View& second = kSources > 1 ? work.src[1] : work.dst;
  const auto loop = [&](const auto vectors, auto dst, auto a, auto b) __attribute__((always_inline)) {
    const V scalar = Splat<V>(work.scalar);
    for (uint32_t rows = work.rows; rows != 0; --rows, dst.Next(), a.Next(), b.Next()) {
      vectors.ForEach([&](int index, uint64_t lanes) {
        dst.Write(index, lanes,
                  function(kSources > 0 ? a.template Read<V>(index, lanes) : scalar,
                           kSources > 1 ? b.template Read<V>(index, lanes) : scalar));
      });
    }
  };
  const auto run = [&](const auto vectors) {
    using Source = SourceFor<decltype(vectors)>;
    loop(vectors, CursorFor<decltype(vectors)>(work.dst), Source(first), Source(second));
  };
  if constexpr (!kOftenSpaced) {
    WithVectors<V>(work, Contiguous(work.dst, first, second), run);
  } else {
    if constexpr (kWidth > kBlock) {
      if (work.lanes * sizeof(T) <= kBlock) {
        return loop(RepeatVectors<RowLayout::kMasked, V, 1>(work.mask, work.lanes), NarrowCursor(work.dst),
                    NarrowCursor(first), NarrowCursor(second));
      }
    }
    if (!Contiguous(work.dst) && work.mask == FirstLanes(kVectors * kLanesOf<V>)) {
      using Spaced = BlockCursor<false>;
      return loop(RepeatVectors<RowLayout::kSpaced, V>(work.mask, work.lanes), Spaced(work.dst), Spaced(first),
                  Spaced(second));
    }
    WithSpacedVectors<V>(work, Contiguous(first, second), run);
  }
}

}  // namespace ascend_sim::ASCEND_SIM_SET
