// Guesses a threshold from a sample. It ranks the sample exactly, so elements that differ only in their last bits, such
// as timestamps, give as good a guess as any others.
#pragma once

#include "threshold.h"

namespace ascend_reduce::kernel::top_k {

struct Guess {
  // If many elements equal the threshold, only better ones pass, and the caller takes as few of the ties as it needs.
  Threshold threshold;
  uint64_t filler;  // These are the bits of a widened element that does not pass, or else of the worst one.

  __aicore__ bool HasManyTies() const { return threshold.passing == Passing::kBetter; }
  __aicore__ Threshold Ties() const { return {threshold.level, Passing::kEqual}; }
};

// A sample, and the offsets of its best `count` elements, in order.
struct RankedSample {
  Bytes elements;
  Ints winners;
  uint32_t count;
};

class Sampler {
 public:
  __aicore__ Sampler(const PassContext& context, const PayloadTable& payloads)
      : info_(context.info), order_(context.order), payloads_(payloads), topK_(info_, order_, payloads) {}

  __aicore__ Guess LetAllPass() const {
    const uint64_t worstHalves = static_cast<uint16_t>(order_.Identity<half>()) * uint64_t{0x0001000100010001};
    return {{}, info_.bytes == 1 ? worstHalves : WorstElementBits(info_, order_)};
  }

  // For a sample of bursts. In smooth data the elements of a burst are alike, so a burst says no more than one element
  // does. The threshold must therefore let enough elements of the sample pass, and also some of enough bursts.
  __aicore__ Guess FromBursts(const Bytes& sample, const ThresholdPassTiling& pass, Scratch scratch) {
    const uint32_t length = pass.reader.sampleLength;
    const uint32_t bursts = pass.reader.sampleBursts;
    Scratch temporary = scratch;
    const RankedSample all = Rank(sample, {1, length, pass.RankedInSample(), pass.sampleLevels}, temporary);
    const uint32_t rank = ScalarMax(pass.sampleRank, RankOfBurst(all, length / bursts, pass.burstRank));
    if (rank < all.count) return At(all, rank, temporary);
    SYNC_PIPES(S_V);
    return At(RankSpread(sample, length, bursts, RankBeyond(pass.burstRank), scratch), pass.burstRank, scratch);
  }

  // Ranks `count` elements that are spread evenly from the first of `length` to the last. The result is in scratch.
  __aicore__ RankedSample RankSpread(const Bytes& elements, uint32_t length, uint32_t count, uint32_t ranked,
                                     Scratch& scratch) {
    constexpr uint32_t kFractionBits = 12;
    const Bytes sample = scratch.Take(RoundUp(count, kRepeatWords) * WidenedBytes(info_));
    Scratch temporary = scratch;
    const Ints offsets = temporary.Take<int32_t>(count);
    payloads_.WriteOffsets(offsets, count);
    MultiplyBy(offsets, offsets, static_cast<int32_t>(((length - 1) << kFractionBits) / (count - 1)), count);
    ShiftDown(offsets, offsets, kFractionBits + kOffsetShift, count);
    GatherAtPositions(sample, elements, offsets, count, WidenedBytes(info_), temporary);
    return Rank(sample, {1, count, ScalarMin(ranked, count), 0}, scratch);
  }

  // The guess that lets `rank` elements of the sample pass. An element a few ranks beyond shows whether there are many
  // ties, and whether the threshold may be rounded.
  __aicore__ Guess At(const RankedSample& sample, uint32_t rank, Scratch scratch) const {
    const Element element = Read(sample, rank, scratch);
    const Element beyond = Read(sample, ScalarMin(RankBeyond(rank), sample.count), scratch);
    if (element.level == beyond.level) return {{element.level, Passing::kBetter}, LetAllPass().filler};
    Threshold threshold{element.level, Passing::kBetterOrEqual, info_.bytes == 8};
    if (threshold.rounds) threshold.rounds = !PassingRanges(info_, order_, threshold).Passes(beyond.bits);
    return {threshold, beyond.bits};
  }

 private:
  // Sync: the scalar pipe may read the winners.
  __aicore__ RankedSample Rank(const Bytes& sample, const SelectShape& shape, Scratch& scratch) {
    const Ints winners = scratch.Take<int32_t>(WinnerPitch(shape.k));
    topK_.Select(winners, sample, shape, scratch);
    SYNC_PIPES(V_S);
    return {sample, winners, shape.k};
  }

  __aicore__ static uint32_t PositionOf(const RankedSample& sample, uint32_t rank) {
    return static_cast<uint32_t>(sample.winners.GetValue(rank - 1)) >> kOffsetShift;
  }

  __aicore__ Element Read(const RankedSample& sample, uint32_t rank, Scratch scratch) const {
    return ReadElement(info_, sample.elements, PositionOf(sample, rank), scratch);
  }

  // The fewest winners that come from `bursts` different bursts, or all of them.
  __aicore__ static uint32_t RankOfBurst(const RankedSample& sample, uint32_t burstLength, uint32_t bursts) {
    uint64_t seen[kMaxSampleBursts / 64] = {};
    uint32_t rank = 0;
    while (bursts > 0 && rank < sample.count) {
      const uint32_t burst = PositionOf(sample, ++rank) / burstLength;
      const uint64_t bit = uint64_t{1} << (burst % 64);
      if ((seen[burst / 64] & bit) == 0) --bursts;
      seen[burst / 64] |= bit;
    }
    return rank;
  }

  ElementInfo info_;
  Order order_;
  const PayloadTable& payloads_;
  TileTopK topK_;
};

}  // namespace ascend_reduce::kernel::top_k
