// Element-wise Max and Min, including the form that accumulates many rows into one.
#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

// Computes the maximum or minimum of several rows, lane by lane. A row has `kCount` vectors, and the running result
// stays in registers as keys.
template <class T, bool kMax, int kCount>
class Column {
 public:
  using V = Bits<T>;
  using By = Order<T, kMax>;

  template <class AnyVectors>
  ASCEND_SIM_INLINE Column(const AnyVectors& vectors, const View& view, uint32_t rows) {
    SourceFor<AnyVectors> src(view);
    vectors.ForEach([&](int index, uint64_t lanes) { keys_[index] = By::Key(src.template Read<V>(index, lanes)); });
    while (--rows != 0) {
      src.Next();
      vectors.ForEach([&](int index, uint64_t lanes) { Take(index, src.template Read<V>(index, lanes)); });
    }
  }

  ASCEND_SIM_INLINE void Take(int index, V bits) { keys_[index] = By::Best(keys_[index], By::Key(bits)); }
  ASCEND_SIM_INLINE V Value(int index) const { return By::Value(keys_[index]); }

 private:
  V keys_[kCount] = {};
};

// Max(acc, x, acc) with repeat stride 0.
template <class T, bool kMax>
void Accumulate(const Work& work) {
  WithSpacedVectors<Bits<T>>(work, Contiguous(work.src[0]), [&](const auto vectors) {
    Column<T, kMax, kVectors> best(vectors, work.src[0], work.rows);
    const CursorFor<decltype(vectors)> dst(work.dst);
    vectors.ForEach([&](int index, uint64_t lanes) {
      best.Take(index, dst.template Read<Bits<T>>(index, lanes));
      dst.Write(index, lanes, best.Value(index));
    });
  });
}

template <class T, bool kMax>
void BestOfRows(const View& src, uint32_t rows, uint32_t bytes, uint8_t* into) {
  constexpr int kCount = sizeof(T) == 4 ? kVectors : kVectors / 2;
  // This type serves only to count the vectors. A Mask has too few bits for lanes of one byte.
  using Words = Vec<int32_t>;
  WithVectors<Words, kCount>(FirstLanes((bytes + 3) / 4), (bytes + 3) / 4, true, [&](const auto vectors) {
    const Column<T, kMax, kCount> best(vectors, src, rows);
    vectors.ForEach([&](int index, uint64_t /*lanes*/) { Store(into + (index * kWidth), best.Value(index)); });
  });
}

template <class T, int kSources, bool kMax>
void Extreme(const Work& work) {
  if constexpr (kSources == 2 && !std::is_same_v<T, int16_t>) {
    if (work.shortcuts && work.rows > 1 && work.dst.pitch == 0 && work.src[1].pitch == 0 &&
        work.dst.data == work.src[1].data)
      return Accumulate<T, kMax>(work);
  }
  Map<T, kSources, kSources == 2>(work, [](auto a, auto b) { return Order<T, kMax>::Winner(a, b); });
}

template <class T>
void AddNative(Routines& routines) {
  constexpr Type kType = TypeOf<T>();
  routines.Add(Op::kMax, kType, Extreme<T, 2, true>);
  routines.Add(Op::kMin, kType, Extreme<T, 2, false>);
  routines.Add(Op::kMaxs, kType, Extreme<T, 1, true>);
  routines.Add(Op::kMins, kType, Extreme<T, 1, false>);
  routines.Add(Op::kRelu, kType, Extreme<T, 1, true>);  // its scalar is 0
}

template <class... T>
void AddConverted(Routines& routines) {
  ((routines.best[0][static_cast<int>(TypeOf<T>())] = BestOfRows<T, false>), ...);
  ((routines.best[1][static_cast<int>(TypeOf<T>())] = BestOfRows<T, true>), ...);
}

}  // namespace

void AddExtremes(Routines& routines) {
  AddNative<Half>(routines);
  AddNative<float>(routines);
  AddNative<int16_t>(routines);
  AddNative<int32_t>(routines);
  AddConverted<int8_t, uint8_t, int16_t, int32_t, Half, Bfloat16>(routines);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
