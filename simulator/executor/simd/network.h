// Bitonic networks over arrays of vectors. They order tickets, the greatest first: unsigned words, or positive doubles,
// because every host has a vector Max and Min for those.
#pragma once

#include "executor/simd/vector.h"

namespace ascend_sim::ASCEND_SIM_SET {

ASCEND_SIM_INLINE void OrderLanes(Vec<uint32_t>& earlier, Vec<uint32_t>& later, Vec<uint32_t> a, Vec<uint32_t> b) {
  earlier = Greater(a, b);
  later = Lesser(a, b);
}

// NOLINTBEGIN(portability-simd-intrinsics)
ASCEND_SIM_INLINE void OrderLanes(Vec<double>& earlier, Vec<double>& later, Vec<double> a, Vec<double> b) {
#ifdef __AVX512BW__
  earlier = _mm512_max_pd(a, b);
  later = _mm512_min_pd(a, b);
#elif defined(__AVX2__)
  earlier = _mm256_max_pd(a, b);
  later = _mm256_min_pd(a, b);
#elif defined(__x86_64__)
  earlier = _mm_max_pd(a, b);
  later = _mm_min_pd(a, b);
#else
  earlier = vmaxq_f64(a, b);
  later = vminq_f64(a, b);
#endif
}
// NOLINTEND(portability-simd-intrinsics)

// A step orders each ticket i with ticket i ^ distance, which is a power of two or one less. Two vectors are laid out
// for it so that those face each other. With a distance of one vector, that is their natural order.
template <int kFrom, int kTo, int kSide>
struct Relayout {
  static constexpr int Top(int distance) { return distance == 1 ? 1 : 2 * Top(distance / 2); }
  // The low bits of a ticket's number stay those of its lane, but for the top bit of the distance, which is 0 on the
  // first side and so makes room for the vector's number. Hosts have cheap shuffles for such exchanges of two bits.
  static constexpr int Swap(int number, int distance, int lanes) {
    const int both = Top(distance) | lanes;
    return (number & both) == 0 || (number & both) == both || Top(distance) == lanes ? number : number ^ both;
  }
  static constexpr int At(int lane, int lanes) {
    const int key = Swap(lane, kTo, lanes) ^ (kSide * kTo);
    return (key & Top(kFrom)) == 0 ? Swap(key, kFrom, lanes) : lanes + Swap(key ^ kFrom, kFrom, lanes);
  }
};

template <int kFrom, int kTo, class V>
ASCEND_SIM_INLINE void LayOut(V& first, V& second) {
  if constexpr (kFrom != kTo) {
    const V held = first;
    first = Shuffle<Relayout<kFrom, kTo, 0>>(held, second);
    second = Shuffle<Relayout<kFrom, kTo, 1>>(held, second);
  }
}

struct Reversed {
  static constexpr int At(int lane, int lanes) { return lanes - 1 - lane; }
};

// The steps from `kDistance` on that merge runs into one of `kRun`, and those into ones of `kLastRun`. Each pair of
// vectors is laid out for the distance `kLaidOut`, and ends in its natural order.
template <int kLastRun, int kRun, int kDistance, int kLaidOut, class V, int kCount>
ASCEND_SIM_INLINE void Steps(V (&keys)[kCount]) {
  constexpr int kLanes = kLanesOf<V>;
  constexpr int kLayout = kRun <= kLastRun && kDistance < 2 * kLanes ? kDistance : kLanes;
#pragma GCC unroll 16
  for (int i = 0; i < kCount; i += 2) LayOut<kLaidOut, kLayout>(keys[i], keys[i + 1]);
  if constexpr (kRun <= kLastRun) {
#pragma GCC unroll 32
    for (int i = 0; i < kCount; ++i) {
      const int other = i ^ (kDistance < 2 * kLanes ? 1 : kDistance / kLanes);
      if (other < i) continue;
      // A reversed vector is not turned back: it stays bitonic, which is all that the next steps need.
      const bool reverses = kDistance > 2 * kLanes && kDistance % 2 == 1;
      const V partner = reverses ? Shuffle<Reversed>(keys[other], keys[other]) : keys[other];
      OrderLanes(keys[i], keys[other], keys[i], partner);
    }
    constexpr int kNext = kDistance == kRun - 1 ? kRun / 4 : kDistance / 2;
    Steps<kLastRun, (kNext > 0 ? kRun : 2 * kRun), (kNext > 0 ? kNext : (2 * kRun) - 1), kLayout>(keys);
  }
}

// Merges neighbouring sorted runs of `kRun` tickets until they are `kLastRun` long.
template <int kRun, int kLastRun, class V, int kCount>
ASCEND_SIM_INLINE void MergeRuns(V (&keys)[kCount]) {
  Steps<kLastRun, 2 * kRun, (2 * kRun) - 1, kLanesOf<V>>(keys);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
