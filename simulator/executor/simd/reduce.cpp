// Max and Min over each repeat or each block.
#include <algorithm>

#include "executor/simd/pairing.h"

namespace ascend_sim::ASCEND_SIM_SET {
namespace {

using AscendC::ReduceOrder;

// Compares floats directly. That is faster than converting them to keys, but it is correct only if there is no NaN. A
// routine that finds one continues with the order `Exact`.
template <bool kMax>
struct NumberOrder {
  using V = Bits<float>;
  using Exact = Order<float, kMax>;
  static constexpr int32_t kIdentity = kMax ? INT32_MIN | kInfinity<float> : kInfinity<float>;

  ASCEND_SIM_INLINE static V Best(V a, V b) { return As<V>(NumberWinner<kMax>(As<Floats>(a), As<Floats>(b))); }
  ASCEND_SIM_INLINE static V Key(V bits) { return bits; }
  ASCEND_SIM_INLINE static V Value(V key) { return key; }
};

}  // namespace

template <bool kMax>
struct NanCheck<NumberOrder<kMax>> : FloatNanCheck {};

namespace {

template <class By>
constexpr bool kAssumesNoNan = std::is_base_of_v<FloatNanCheck, NanCheck<By>>;

template <class By, class AnyVectors>
ASCEND_SIM_INLINE typename By::V KeysAt(const AnyVectors& vectors, const CursorFor<AnyVectors>& src, int index) {
  using V = typename By::V;
  const V keys = By::Key(src.template Read<V>(index, vectors.Lanes(index)));
  return AnyVectors::kWhole ? keys : Blend(vectors.Lanes(index), keys, Splat<V>(By::kIdentity));
}

// Returns the rows of `work` from row `done` on.
Work Rest(Work work, uint32_t done) {
  work.rows -= done;
  work.dst.data += done * work.dst.pitch;
  work.src[0].data += done * work.src[0].pitch;
  return work;
}

// Calls run(vectors) with a RepeatVectors for the source. Floats that are compared by keys are rare, so they get only
// the general layout. With `kCounts`, the number of vectors in a row becomes a constant, because testing it would be a
// large part of the work on a row.
template <class By, bool kCounts, class Run>
ASCEND_SIM_INLINE void WithSourceVectors(const Work& work, Run&& run) {
  using V = typename By::V;
  if constexpr (sizeof(LaneOf<V>) == 4 && !kAssumesNoNan<By>) {
    run(RepeatVectors<RowLayout::kSpread, V>(work.mask, work.lanes));
  } else if constexpr (kCounts && kVectors == 4) {
    if (!Contiguous(work.src[0])) return run(RepeatVectors<RowLayout::kSpread, V>(work.mask, work.lanes));
    if (work.mask == FirstLanes(4 * kLanesOf<V>))
      return run(RepeatVectors<RowLayout::kWhole, V>(work.mask, work.lanes));
    if (work.lanes <= kLanesOf<V>) return run(RepeatVectors<RowLayout::kCounted, V, 1>(work.mask, work.lanes));
    if (work.lanes <= 2 * kLanesOf<V>) return run(RepeatVectors<RowLayout::kCounted, V, 2>(work.mask, work.lanes));
    if (work.lanes <= 3 * kLanesOf<V>) return run(RepeatVectors<RowLayout::kCounted, V, 3>(work.mask, work.lanes));
    run(RepeatVectors<RowLayout::kCounted, V, 4>(work.mask, work.lanes));
  } else {
    WithVectors<V>(work, Contiguous(work.src[0]), run);
  }
}

// ---- Repeats

// Returns the first enabled lane that holds `value`. Two cases are not documented, and the simulator is pessimistic
// about both: the index of a NaN is wrong, and +0 and -0 do not count as equal.
template <class T, class By, class AnyVectors>
ASCEND_SIM_INLINE uint32_t Find(const AnyVectors& vectors, const CursorFor<AnyVectors>& src, const uint8_t* value) {
  using V = Bits<T>;
  if (!kAssumesNoNan<By> && Load<LaneOf<V>>(value) == kMagnitude<T>) return kMagnitude<T>;
  const V sought = V{} + Load<LaneOf<V>>(value);
  return FirstMatch<V, AnyVectors::kMaxVectors>([&](int index) -> uint64_t {
    if (index != 0 && index >= vectors.Count()) return 0;
    const uint64_t lanes = vectors.Lanes(index);
    return CompareLanes<Test::kEqual>(src.template Reread<V>(index, lanes), sought,
                                      AnyVectors::kWhole ? ~uint64_t{0} : lanes);
  });
}

template <class T, class By, class AnyVectors>
ASCEND_SIM_INLINE void StoreResults(const Work& work, const AnyVectors& vectors, CursorFor<AnyVectors> src,
                                    Cursor<true> dst, const Bits<T>& best, int rows) {
  using Lane = Int<sizeof(T)>;
  const auto order = static_cast<ReduceOrder>(work.mode);
  const auto* value = reinterpret_cast<const uint8_t*>(&best);
  if (order == ReduceOrder::ORDER_ONLY_VALUE) {
    if (work.dst.pitch == sizeof(T)) return dst.Write(0, (uint64_t{1} << rows) - 1, best);
    for (; rows != 0; --rows, value += sizeof(T), dst.Next()) Store(dst.Row(), Load<Lane>(value));
    return;
  }
  // With ORDER_ONLY_INDEX, the index has 32 bits. For half, it is stored as a 16-bit index and a zero in the value's
  // place. For float, it overwrites the value.
  const bool alone = order == ReduceOrder::ORDER_ONLY_INDEX;
  const ptrdiff_t indexAt = order == ReduceOrder::ORDER_VALUE_INDEX ? sizeof(T) : 0;
  const ptrdiff_t valueAt = alone && sizeof(T) == 4 ? 0 : sizeof(T) - indexAt;
  const Lane kept = alone ? 0 : -1;
  for (; rows != 0; --rows, value += sizeof(T), dst.Next(), src.Next()) {
    const auto lane = static_cast<Lane>(Find<T, By>(vectors, src, value));
    Store<Lane>(dst.Row() + valueAt, Load<Lane>(value) & kept);
    Store(dst.Row() + indexAt, lane);
  }
}

template <class T, class By>
void ReduceRepeats(const Work& work) {
  if constexpr (kAssumesNoNan<By>) {
    if (!work.shortcuts) return ReduceRepeats<T, typename By::Exact>(work);
  }
  using V = Bits<T>;
  WithSourceVectors<By, true>(work, [&](const auto vectors) {
    CursorFor<decltype(vectors)> src(work.src[0]);
    Cursor<true> dst(work.dst);
    for (uint32_t done = 0; done < work.rows; done += kLanesOf<V>, dst.Next(kLanesOf<V>)) {
      const auto rows = static_cast<int>(std::min<uint32_t>(kLanesOf<V>, work.rows - done));
      const auto first = src;
      V keys[kLanesOf<V>];
      NanCheck<By> nanCheck;
      for (int row = 0; row < rows; ++row, src.Next()) {
        V best = KeysAt<By>(vectors, src, 0);
        V last = best;
        vectors.ForEach([&](int index, uint64_t /*lanes*/) {
          if (index == 0) return;
          const V next = KeysAt<By>(vectors, src, index);
          if (index % 2 == 1) nanCheck.Include(last, next);
          best = By::Best(best, last = next);
        });
        if (vectors.Count() % 2 == 1) nanCheck.Include(last, last);
        keys[row] = best;
      }
      if constexpr (kAssumesNoNan<By>) {
        if (nanCheck.FoundNan()) return ReduceRepeats<T, typename By::Exact>(Rest(work, done));
      }
      Collapse<By>(keys, rows);
      StoreResults<T, By>(work, vectors, first, dst, keys[0], rows);
    }
  });
}

// ---- Blocks

// A block with no enabled lane leaves its result unwritten.
template <class T, class By>
void ReduceBlocks(const Work& work) {
  if constexpr (kAssumesNoNan<By>) {
    if (!work.shortcuts) return ReduceBlocks<T, typename By::Exact>(work);
  }
  using V = Bits<T>;
  constexpr int kPerBlock = kBlock / sizeof(T);
  constexpr int kRows = std::max(kPerBlock / kVectors, 1);   // for a vector of results
  constexpr int kSteps = std::max(kVectors / kPerBlock, 1);  // vectors for a row's results
  WithSourceVectors<By, false>(work, [&](const auto vectors) {
    CursorFor<decltype(vectors)> src(work.src[0]);
    Cursor<true> dst(work.dst);
    uint64_t written = vectors.kWhole ? UINT8_MAX : 0;
    for (int block = 0; !vectors.kWhole && block < 8; ++block) {
      const uint64_t lanes = vectors.Lanes(block * kBlock / kWidth) >> (block * kPerBlock % kLanesOf<V>);
      const uint64_t more = kWidth < kBlock ? vectors.Lanes((2 * block) + 1) : 0;
      written |= uint64_t{((lanes | more) & ((1U << kPerBlock) - 1)) != 0} << block;
    }
    const auto leaf = [&](int index) {
      auto row = src;
      row.Next(index / kVectors);
      const bool enabled = index % kVectors == 0 || index % kVectors < vectors.Count();
      return enabled ? KeysAt<By>(vectors, row, index % kVectors) : Splat<V>(By::kIdentity);
    };
    // Returns false, and writes nothing, if these rows hold a NaN that `By` cannot compare.
    const auto reduce = [&](auto rows, uint64_t lanes) {
      NanCheck<By> nanCheck;
      V best[kSteps];
#pragma GCC unroll 2
      for (int step = 0; step < kSteps; ++step)
        best[step] = BestOfGroups<By, kPerBlock>(leaf, step * kPerBlock, rows * kVectors, nanCheck);
      if (nanCheck.FoundNan()) return false;
#pragma GCC unroll 2
      for (int step = 0; step < kSteps; ++step) dst.Write(step, lanes >> (step * kLanesOf<V>)&kAllLanes<V>, best[step]);
      src.Next(rows);
      dst.Next(rows);
      return true;
    };
    uint32_t left = work.rows;
    if (kRows > 1 && written == UINT8_MAX && work.dst.pitch == 8 * sizeof(T)) {
      while (left >= kRows && reduce(std::integral_constant<int, kRows>(), kAllLanes<V>)) left -= kRows;
    }
    while (left != 0 && reduce(std::integral_constant<int, 1>(), written)) --left;
    if constexpr (kAssumesNoNan<By>) {
      if (left != 0) ReduceBlocks<T, typename By::Exact>(Rest(work, work.rows - left));
    }
  });
}

template <class T, class Max, class Min>
void AddFor(Routines& routines) {
  routines.Add(Op::kWholeReduceMax, TypeOf<T>(), ReduceRepeats<T, Max>);
  routines.Add(Op::kWholeReduceMin, TypeOf<T>(), ReduceRepeats<T, Min>);
  routines.Add(Op::kBlockReduceMax, TypeOf<T>(), ReduceBlocks<T, Max>);
  routines.Add(Op::kBlockReduceMin, TypeOf<T>(), ReduceBlocks<T, Min>);
}

}  // namespace

void AddReductions(Routines& routines) {
  AddFor<Half, Order<Half, true>, Order<Half, false>>(routines);
  AddFor<float, NumberOrder<true>, NumberOrder<false>>(routines);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
