// Max and Min across lanes. Many vectors are reduced together: the winners among the lanes of two vectors make one
// vector, so no lane is wasted. `By` is an Order, or has its members.
#pragma once

#include <algorithm>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {

// Whether the keys that it has seen may be compared by `By`.
template <class By>
struct NanCheck {
  ASCEND_SIM_INLINE void Include(typename By::V /*a*/, typename By::V /*b*/) {}
  static constexpr bool FoundNan() { return false; }
};

// Takes the even or the odd 16-byte parts of two vectors.
template <int kFirst>
struct EveryOtherPart {
  static constexpr int At(int lane, int /*lanes*/) { return (lane / 2 * 4) + (2 * kFirst) + (lane % 2); }
};

// Each 16 bytes of a and b hold `kBytes` bytes of different results, over and over, and come out with twice as many.
// From 16 bytes on, neighbouring parts meet.
template <class By, int kBytes>
ASCEND_SIM_INLINE typename By::V Pair(typename By::V a, typename By::V b) {
  using V = typename By::V;
  using PieceBytes = Vec<Int<kBytes>>;
  using First = std::conditional_t<(kBytes < 16), Zip<16 / std::min(kBytes, 8), 0>, EveryOtherPart<0>>;
  using Second = std::conditional_t<(kBytes < 16), Zip<16 / std::min(kBytes, 8), 1>, EveryOtherPart<1>>;
  return By::Best(As<V>(Shuffle<First>(As<PieceBytes>(a), As<PieceBytes>(b))),
                  As<V>(Shuffle<Second>(As<PieceBytes>(a), As<PieceBytes>(b))));
}

// Pairs off leaf(first) to leaf(first + kCount - 1), of which only those below `count` matter.
template <class By, int kCount, class Leaf>
ASCEND_SIM_INLINE typename By::V Tree(const Leaf& leaf, int first, int count, NanCheck<By>* nanCheck = nullptr) {
  if constexpr (kCount == 1) {
    return leaf(first);
  } else {
    const auto a = Tree<By, kCount / 2>(leaf, first, count, nanCheck);
    const auto b = first + (kCount / 2) < count ? Tree<By, kCount / 2>(leaf, first + (kCount / 2), count, nanCheck) : a;
    if (kCount == 2 && nanCheck != nullptr) nanCheck->Include(a, b);
    return Pair<By, kCount / 2 * sizeof(LaneOf<typename By::V>)>(a, b);
  }
}

// The values of the best lanes of up to a vector's count of keys, in order.
template <class By>
[[gnu::noinline]] void Collapse(typename By::V* keys, int count) {
  using V = typename By::V;
  const auto leaf = [&](int index) { return keys[index]; };
  keys[0] = By::Value(count == kLanesOf<V> ? Tree<By, kLanesOf<V>>(leaf, 0, kLanesOf<V>)
                                           : Tree<By, kLanesOf<V>>(leaf, 0, count));
}

// Where pairing has left each result, if a vector has `kGroups` runs and a part `kPerPart` lanes.
template <int kGroups, int kPerPart>
struct InGroupOrder {
  static constexpr int At(int lane, int /*lanes*/) {
    const int vector = lane / kGroups;
    return (((vector / kPerPart * kGroups) + (lane % kGroups)) * kPerPart) + (vector % kPerPart);
  }
};

// The values of the best of each `kGroupLanes` lanes of leaf(first) and those after it, as many as fill a vector.
template <class By, int kGroupLanes, class Leaf>
ASCEND_SIM_INLINE typename By::V BestOfGroups(const Leaf& leaf, int first, int count, NanCheck<By>& nanCheck) {
  using V = typename By::V;
  if constexpr (kGroupLanes > kLanesOf<V>) {
    const auto run = [&](int index) {
      nanCheck.Include(leaf(2 * index), leaf((2 * index) + 1));
      return By::Best(leaf(2 * index), leaf((2 * index) + 1));
    };
    return By::Value(Tree<By, kGroupLanes / 2>(run, first / 2, count / 2));
  } else {
    const V best = Tree<By, kGroupLanes>(leaf, first, count, &nanCheck);
    return By::Value(Shuffle<InGroupOrder<kLanesOf<V> / kGroupLanes, 16 / sizeof(LaneOf<V>)>>(best, best));
  }
}

}  // namespace ascend_sim::ASCEND_SIM_SET
