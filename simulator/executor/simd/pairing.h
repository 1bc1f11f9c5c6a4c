// Computes Max and Min across the lanes of a vector. Reducing one vector alone would leave half of the lanes unused at
// each step. So several vectors are reduced together, and each step turns two vectors into one:
//
//   a0 a1 a2 a3
//   b0 b1 b2 b3  ->  best(a0, a2)  best(b0, b2)  best(a1, a3)  best(b1, b3)
//
// The template parameter `By` is an Order, or a type with the same members.
#pragma once

#include <algorithm>

#include "executor/simd/repeats.h"

namespace ascend_sim::ASCEND_SIM_SET {

// Checks that `By` can compare the keys that it is given. This general form has nothing to check, because an Order
// handles NaN.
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

// One step of the reduction. Within each 16 bytes, a and b hold `kBytes` bytes of different results, several times
// over. The returned vector holds twice as many different results. When `kBytes` is 16 or more, neighbouring 16-byte
// parts are combined.
template <class By, int kBytes>
ASCEND_SIM_INLINE typename By::V Pair(typename By::V a, typename By::V b) {
  using V = typename By::V;
  using PieceBytes = Vec<Int<kBytes>>;
  using First = std::conditional_t<(kBytes < 16), Zip<16 / std::min(kBytes, 8), 0>, EveryOtherPart<0>>;
  using Second = std::conditional_t<(kBytes < 16), Zip<16 / std::min(kBytes, 8), 1>, EveryOtherPart<1>>;
  return By::Best(As<V>(Shuffle<First>(As<PieceBytes>(a), As<PieceBytes>(b))),
                  As<V>(Shuffle<Second>(As<PieceBytes>(a), As<PieceBytes>(b))));
}

// Combines the vectors leaf(first) to leaf(first + kCount - 1) in a tree. Those with an index from `count` on are not
// read.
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

// Reduces each of `count` vectors of keys to its best value, and stores those values in order in keys[0].
template <class By>
[[gnu::noinline]] void Collapse(typename By::V* keys, int count) {
  using V = typename By::V;
  const auto leaf = [&](int index) { return keys[index]; };
  keys[0] = By::Value(count == kLanesOf<V> ? Tree<By, kLanesOf<V>>(leaf, 0, kLanesOf<V>)
                                           : Tree<By, kLanesOf<V>>(leaf, 0, count));
}

// The shuffle that puts the results of Tree in order. A vector has `kGroups` groups, and 16 bytes have `kPerPart`
// lanes.
template <int kGroups, int kPerPart>
struct InGroupOrder {
  static constexpr int At(int lane, int /*lanes*/) {
    const int vector = lane / kGroups;
    return (((vector / kPerPart * kGroups) + (lane % kGroups)) * kPerPart) + (vector % kPerPart);
  }
};

// Reduces each group of `kGroupLanes` lanes to its best value. It starts at leaf(first), and returns one vector of
// results.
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
