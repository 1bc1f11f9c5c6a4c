// Walks the repeats of an instruction a host vector at a time, minding masks and block strides.
#pragma once

#include "executor/routines.h"
#include "executor/simd/numbers.h"

namespace ascend_sim::ASCEND_SIM_SET {

constexpr int kVectors = kRepeatBytes / kWidth;  // in a repeat
constexpr int kBlock = kBlockBytes;

// Each file's rows of the table.
void AddLanewise(Routines& routines);
void AddMath(Routines& routines);
void AddCasts(Routines& routines);
void AddComparisons(Routines& routines);
void AddReductions(Routines& routines);
void AddRearrangements(Routines& routines);
void AddSorts(Routines& routines);

template <class V>
constexpr uint64_t kAllLanes = (uint64_t{1} << kLanesOf<V>)-1;

// The mask bits of vector `index` of a repeat.
template <class V>
ASCEND_SIM_INLINE uint64_t LanesOf(Mask mask, int index) {
  const int first = index * kLanesOf<V>;
  return static_cast<uint64_t>(first < 64 ? mask : mask >> 64) >> (first % 64) & kAllLanes<V>;
}

// Steps through the rows of an operand. A plain one has contiguous rows with every lane enabled.
template <bool kPlain>
class Cursor {
 public:
  explicit Cursor(const View& view)
      : row_(view.data),
        pitch_(view.pitch),
        blockPitch_(view.blockPitch),
        prefetch_(view.prefetch),
        prefetchPitch_(view.prefetchPitch) {}

  ASCEND_SIM_INLINE void Next() {
    row_ += pitch_;
    prefetch_ += prefetchPitch_;
  }
  ASCEND_SIM_INLINE uint8_t* Row() const { return row_; }

  // Vector `index` of the row, of which only `lanes` need be right.
  template <class V>
  ASCEND_SIM_INLINE V Read(int index, uint64_t lanes) const {
    const uint8_t* at = At(index * sizeof(V));
    if (index * sizeof(V) % 64 == 0) __builtin_prefetch(prefetch_ + (index * sizeof(V)));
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
    kPlain || lanes == kAllLanes<V> ? Store(at, value) : StoreSome(at, value, lanes);
  }

 private:
  ASCEND_SIM_INLINE uint8_t* At(ptrdiff_t byte) const {
    return row_ + (kPlain ? byte : (byte / kBlock * blockPitch_) + (byte % kBlock));
  }

  uint8_t* row_;
  ptrdiff_t pitch_;
  ptrdiff_t blockPitch_;
  const uint8_t* prefetch_;
  ptrdiff_t prefetchPitch_;
};

// The vectors of a repeat that has `kCount` of type V, each with its enabled lanes.
template <bool kPlain, class V, int kCount = kVectors>
class Pieces {
 public:
  static constexpr bool kIsPlain = kPlain;

  explicit Pieces(const Work& work) : count_(static_cast<int>(work.lanes + kLanesOf<V> - 1) / kLanesOf<V>) {
    if constexpr (!kPlain) {
      for (int index = 0; index < kCount; ++index) lanes_[index] = LanesOf<V>(work.mask, index);
    }
  }

  // Calls visit(index, lanes).
  template <class Visit>
  ASCEND_SIM_INLINE void ForEach(Visit&& visit) const {
    if constexpr (kPlain || kCount <= 4) {
#pragma GCC unroll 8
      for (int index = 0; index < kCount; ++index) {
        if (kPlain || index < count_) visit(index, kPlain ? kAllLanes<V> : lanes_[index]);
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

// Calls run(pieces), with plain ones if the mask is full and `contiguous` holds.
template <class V, int kCount = kVectors, class Run>
ASCEND_SIM_INLINE void WithPieces(const Work& work, bool contiguous, Run&& run) {
  if (contiguous && work.mask == FirstLanes(kCount * kLanesOf<V>)) return run(Pieces<true, V, kCount>(work));
  run(Pieces<false, V, kCount>(work));
}

template <class... Views>
ASCEND_SIM_INLINE bool Contiguous(const Views&... views) {
  return ((views.blockPitch == kBlock) && ...);
}

template <class PiecesType>
using CursorFor = Cursor<std::decay_t<PiecesType>::kIsPlain>;

// dst = function(a, b), where a and b are the first `kSources` sources and otherwise the scalar.
template <class T, int kSources, class Function>
ASCEND_SIM_INLINE void Map(const Work& work, Function function) {
  using V = Bits<T>;
  const View& first = kSources > 0 ? work.src[0] : work.dst;
  const View& second = kSources > 1 ? work.src[1] : work.dst;
  WithPieces<V>(work, Contiguous(work.dst, first, second), [&](const auto pieces) {
    const V scalar = Splat<V>(work.scalar);
    CursorFor<decltype(pieces)> dst(work.dst);
    CursorFor<decltype(pieces)> a(first);
    CursorFor<decltype(pieces)> b(second);
    for (uint32_t rows = work.rows; rows != 0; --rows, dst.Next(), a.Next(), b.Next()) {
      pieces.ForEach([&](int index, uint64_t lanes) {
        dst.Write(index, lanes,
                  function(kSources > 0 ? a.template Read<V>(index, lanes) : scalar,
                           kSources > 1 ? b.template Read<V>(index, lanes) : scalar));
      });
    }
  });
}

}  // namespace ascend_sim::ASCEND_SIM_SET
