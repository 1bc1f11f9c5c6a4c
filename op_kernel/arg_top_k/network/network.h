// A selection network: a fixed order of Min and Max that finds the least k int32 keys of many rows at once. Each row
// has lanes of its own, so no instruction looks at the data, and all data takes the same time.
//
// It is a bitonic sort. Each phase joins a rising list with a falling one. Then it sorts them with one *stage* for each
// bit of the rank, from the highest bit down. The first half of the joined lists is made to rise and the second to
// fall, so that the next phase can join those. If a joined list is longer than is needed, its first stage keeps only
// the winners.
//
// Every stage compares vector 2i with vector 2i + 1, and writes the winners to the first half of the other buffer and
// the losers to the second half. So all stages have the same few long instructions:
//
//   a b c d e f g h   ->   min(a, b) min(c, d) min(e, f) min(g, h)   max(a, b) max(c, d) max(e, f) max(g, h)
//
// That rotates the bits of a vector's number. In the end, the number of a vector is its rank with the bits reversed.
#pragma once

#include "../../common/tile/fill.h"
#include "../../common/tile/reduce_vertical.h"
#include "phase.h"

namespace ascend_reduce::kernel::top_k {

constexpr int32_t kWorstNetworkKey = INT32_MAX;

// FillLanes for any number of rows. Sync: no barrier follows.
__aicore__ inline void FillLanesOfVectors(const Rows<int32_t>& dst, uint32_t vectors, uint32_t begin, uint32_t end,
                                          int32_t bits) {
  for (uint32_t done = 0; done < vectors; done += kMaxRepeats) {
    FillLanes(dst.From(done * dst.pitch), ScalarMin(vectors - done, kMaxRepeats), begin, end, bits);
  }
}

class SelectionNetwork {
 public:
  // `keys` holds the two vectors of the `first` phase. The network overwrites it and `spare`.
  __aicore__ SelectionNetwork(const NetworkPhase& first, const Ints& keys, const Ints& spare)
      : phase_(first), src_(keys), dst_(spare) {}

  // Gives `kept` vectors with one lane for each row, in one of the two buffers.
  __aicore__ Rows<int32_t> Run() {
    for (;; phase_ = phase_.Next()) {
      const uint32_t ranks = phase_.SortedRanks();
      if (phase_.ranks > ranks) Stage(ranks, /*keepsLosers=*/false, /*endsPhase=*/ranks == 1);
      for (uint32_t bit = ranks / 2; bit > 0; bit /= 2) Stage(ranks / 2, /*keepsLosers=*/true, /*endsPhase=*/bit == 1);
      if (phase_.IsLast()) return {src_, phase_.Pitch()};
    }
  }

  // The buffer that does not hold the result.
  __aicore__ const Ints& FreeBuffer() const { return dst_; }

 private:
  // The stage that ends a phase turns the rising and the falling half of each vector into two vectors of the next.
  __aicore__ void Stage(uint32_t pairs, bool keepsLosers, bool endsPhase) {
    const NetworkPhase next = phase_.Next();
    const bool splits = endsPhase && !phase_.IsLast();
    const uint32_t risingWidth = next.Width();
    const uint32_t fallingWidth = phase_.Width() - risingWidth;
    const Rows<int32_t> rising{dst_, splits ? 2 * next.Pitch() : phase_.Pitch()};
    const Rows<int32_t> falling = rising.From(splits ? next.Pitch() : risingWidth);
    const uint32_t secondHalf = keepsLosers ? pairs * rising.pitch : 0;
    Compare(MinOrder(), rising, 0, pairs, splits || keepsLosers ? risingWidth : phase_.Width());
    if (keepsLosers) Compare(MaxOrder(), rising.From(secondHalf), 0, pairs, risingWidth);
    if (fallingWidth > 0 && (splits || keepsLosers)) {
      Compare(MinOrder(), falling.From(secondHalf), risingWidth, pairs, fallingWidth);
      if (keepsLosers) Compare(MaxOrder(), falling, risingWidth, pairs, fallingWidth);
    }
    // An odd number of lists leaves one without a partner.
    if (splits) FillLanesOfVectors(falling, phase_.SortedRanks(), fallingWidth, risingWidth, kWorstNetworkKey);
    PipeBarrier<PIPE_V>();
    const Ints written = dst_;
    dst_ = src_;
    src_ = written;
  }

  // Vector i of `dst` gets the better of vectors 2i and 2i + 1, in `width` lanes from lane `start` on.
  __aicore__ void Compare(Order order, const Rows<int32_t>& dst, uint32_t start, uint32_t pairs, uint32_t width) const {
    const Rows<int32_t> even{src_[start], 2 * phase_.Pitch()};
    const Rows<int32_t> odd = even.From(phase_.Pitch());
    if (phase_.GoesByBlock()) {
      CombineByBlock(order, dst, even, odd, pairs, width);
    } else if (phase_.GoesByPair(pairs, width)) {
      for (uint32_t pair = 0; pair < pairs; ++pair) order.Combine(dst.Row(pair), even.Row(pair), odd.Row(pair), width);
    } else {
      CombineByRepeat(order, dst, even, odd, pairs, width);
    }
  }

  NetworkPhase phase_;
  Ints src_;
  Ints dst_;
};

}  // namespace ascend_reduce::kernel::top_k
