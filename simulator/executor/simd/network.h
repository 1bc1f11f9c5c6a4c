// Bitonic sorting networks on arrays of host vectors. They put the greatest key first. Keys are unsigned 32-bit
// integers or positive doubles, because every host has vector Max and Min for those. A run is a part of the array that
// is already sorted.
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

// One step of the network compares each key i with key i ^ distance. The distance is a power of two, or one less than
// that. Before a step, two vectors are shuffled so that the keys to compare are in the same lane. With 4 lanes:
//
//   distance 4 (natural order)    distance 2    distance 1
//   first:   0 1 2 3              0 1 4 5       0 4 2 6
//   second:  4 5 6 7              2 3 6 7       1 5 3 7
//
// Relayout is the shuffle from the layout for distance `kFrom` to the one for `kTo`. `kSide` is 0 for the first vector
// and 1 for the second.
template <int kFrom, int kTo, int kSide>
struct Relayout {
  static constexpr int Top(int distance) { return distance == 1 ? 1 : 2 * Top(distance / 2); }
  // Converts between a key's number and its lane in the first vector, by exchanging two bits: the top bit of the
  // distance, and the bit that selects the vector. Hosts have cheap shuffles for that.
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

// Runs the steps from `kDistance` on that produce runs of length `kRun`, and then the steps for longer runs up to
// `kLastRun`. On entry, each pair of vectors has the layout for the distance `kLaidOut`. On return, it is in natural
// order.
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
      // A reversed vector is not reversed back. It is still bitonic, and the next steps need nothing more.
      const bool reverses = kDistance > 2 * kLanes && kDistance % 2 == 1;
      const V partner = reverses ? Shuffle<Reversed>(keys[other], keys[other]) : keys[other];
      OrderLanes(keys[i], keys[other], keys[i], partner);
    }
    constexpr int kNext = kDistance == kRun - 1 ? kRun / 4 : kDistance / 2;
    Steps<kLastRun, (kNext > 0 ? kRun : 2 * kRun), (kNext > 0 ? kNext : (2 * kRun) - 1), kLayout>(keys);
  }
}

// Merges neighbouring runs of `kRun` keys until the runs have `kLastRun` keys.
template <int kRun, int kLastRun, class V, int kCount>
ASCEND_SIM_INLINE void MergeRuns(V (&keys)[kCount]) {
  Steps<kLastRun, 2 * kRun, (2 * kRun) - 1, kLanesOf<V>>(keys);
}

}  // namespace ascend_sim::ASCEND_SIM_SET
