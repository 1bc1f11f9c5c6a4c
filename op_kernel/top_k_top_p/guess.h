// Chooses the band that the next scan looks at.
//
// A wide bracket is narrowed by the ranks of the sample. In a narrow one the elements are usually spread evenly, so
// interpolation between its ends is far more precise than the few values that the sample still has there.
#pragma once

#include "bracket.h"
#include "sample.h"

namespace ascend_reduce::kernel::top_p {

// A part of the bracket that probably holds the threshold, and whether to collect its elements or only to weigh them.
struct Guess {
  Band band;
  bool collects;
};

// It makes one guess.
class Guesser {
 public:
  // It pays to collect up to `affordable` elements, rather than to scan once more.
  __aicore__ Guesser(const Bracket& bracket, Sample& sample, uint32_t affordable, Scratch scratch)
      : bracket_(bracket),
        sample_(sample),
        sorted_(sample.Sorted(scratch)),
        finite_{bracket.band.low == BelowAll() ? BelowFinite() : bracket.band.low, bracket.band.high},
        ranks_{CountAbove(sorted_, finite_.high), CountAbove(sorted_, finite_.low)},
        affordable_(ToFloat(affordable)),
        scratch_(scratch) {}

  // `guesses` is the number of earlier ones for this bracket. After a few, the row's sample and interpolation are no
  // longer trusted. The search then ends, because each guess leaves fewer values of the band's sample in the bracket.
  __aicore__ Guess Make(uint32_t guesses) const {
    constexpr uint32_t kTrustingGuesses = 4;
    const bool trusts = guesses < kTrustingGuesses;
    const bool needsSample = ranks_.Count() == 0 || (!trusts && !sample_.IsOfBand());
    if (needsSample || (Elements() <= affordable_ && !IsKnownNotToFit())) return {finite_, true};
    const Estimate estimate = trusts && IsEven() ? Interpolate() : FromRanks();
    const Band ties = Only(estimate.value);
    const uint32_t tieCount = RanksOf(ties).Count();
    if (tieCount > 2 && 2 * ElementsOf(tieCount) > affordable_) {
      if (estimate.isAboveSample && ties.high.IsBelow(finite_.high)) return {{ties.high, finite_.high}, true};
      const uint32_t values = RanksOf(estimate.band).Count();
      if (values > tieCount && ElementsOf(values) <= affordable_) return {estimate.band, true};
      return {3 * tieCount > values || estimate.band == finite_ ? ties : estimate.band, false};
    }
    if (!(estimate.band == finite_)) return {estimate.band, estimate.elements <= affordable_};
    // The sample has too few values here. If the whole bracket does not fit the list, it becomes the next sample.
    return IsKnownNotToFit() ? Guess{ties, false} : Guess{finite_, true};
  }

 private:
  struct Estimate {
    Band band;
    float elements;      // About so many are in the band.
    float value;         // Among the values of the sample, this one is the likeliest threshold.
    bool isAboveSample;  // The threshold is probably greater than all those values.
  };

  struct RankEstimate {
    uint32_t offset;  // This is the threshold's rank among the sample's values in the bracket.
    float variance;
    bool isAboveSample;
  };

  __aicore__ static Band Only(float value) { return {Below(value), Above(value)}; }

  __aicore__ float At(uint32_t rank) const { return sorted_.values.GetValue(rank); }

  // The band is a part of the bracket.
  __aicore__ Ranks RanksOf(const Band& band) const { return {RankBelow(band.high), RankBelow(band.low)}; }
  __aicore__ uint32_t RankBelow(Cut cut) const { return FirstBelow(sorted_.values, ranks_, cut); }

  __aicore__ bool IsKnownNotToFit() const { return sample_.IsOfBand() && ranks_.Count() == sorted_.size; }

  __aicore__ float ElementsOf(uint32_t values) const { return ToFloat(values) * sample_.ElementsEach(); }

  // About how many finite elements the bracket has.
  __aicore__ float Elements() const {
    const bool isCounted = !bracket_.byMass && finite_ == bracket_.band;
    return isCounted ? ToFloat(bracket_.aboveLow - bracket_.aboveHigh) : ElementsOf(ranks_.Count());
  }

  __aicore__ Estimate FromRanks() const {
    const RankEstimate estimate = bracket_.byMass ? RankByMass() : RankByCount();
    const uint32_t rank = ranks_.first + ScalarMin(estimate.offset, ranks_.Count() - 1);
    const uint32_t margin = Margin(estimate.variance);
    const uint32_t top = rank - ScalarMin(margin, rank - ranks_.first);
    const uint32_t bottom = ScalarMin(rank + margin, ranks_.end - 1);
    Ranks ranks = RanksOf({Below(At(bottom)), Above(At(top))});
    // An end stays outside if its ties reach far beyond the margin, as those of a grammar's mask do.
    constexpr uint32_t kFar = 8;
    if (ranks.end - bottom > kFar * margin && At(bottom) < At(rank)) ranks.end = RankBelow(Above(At(bottom)));
    if (top - ranks.first > kFar * margin && At(top) > At(rank)) ranks.first = RankBelow(Below(At(top)));
    const Band band{ranks.end == ranks_.end ? finite_.low : CutAbove(ranks.end),
                    ranks.first == ranks_.first ? finite_.high : CutAbove(ranks.first)};
    return {band, ElementsOf(ranks.Count()), At(rank), estimate.isAboveSample};
  }

  __aicore__ RankEstimate RankByCount() const {
    const float values = ToFloat((finite_ == bracket_.band ? ranks_.end : sorted_.size) - ranks_.first);
    const float share = ToFloat(bracket_.Missing()) / ToFloat(bracket_.aboveLow - bracket_.aboveHigh);
    return {ToCount(values * share), values * share * (1 - share), false};
  }

  // A few elements that the sample has missed may hold most of the mass. So this counts up from the low end of the
  // bracket, unless the threshold is close to a known high end.
  __aicore__ RankEstimate RankByMass() const {
    const bool fromTop = finite_.high.value < Infinity() && bracket_.Missing() < bracket_.Excess();
    const float mass = bracket_.MassOf(fromTop ? bracket_.Missing() : bracket_.Excess()) / sample_.ElementsEach();
    Scratch scratch = scratch_;
    SYNC_PIPES(S_V);
    const MassTree masses(sorted_.values, ranks_, bracket_.reference, scratch);
    const float total = masses.Total();
    const uint32_t rank = masses.RankReaching(fromTop ? mass : total - mass);
    // Values that are much less than the threshold add little to the error.
    constexpr float kClose = 0.5;
    const uint32_t close = RankBelow(Below(At(rank) - kClose)) - rank;
    const float counted = ToFloat(fromTop ? rank - ranks_.first : close);
    return {rank - ranks_.first, counted * (1 - counted / ToFloat(sorted_.size)), !fromTop && mass > total};
  }

  // The cut halfway between the value at `rank` and the one before, which is greater. Interpolation needs it there,
  // because the values may have many ties.
  __aicore__ Cut CutAbove(uint32_t rank) const {
    const float greater = At(rank - 1);
    const float middle = greater / 2 + At(rank) / 2;
    return Below(middle > At(rank) && middle < greater ? middle : greater);
  }

  // The *odds* of a cut are the weight above it over the weight below it. Their logarithm is nearly linear in the cut's
  // value, even in the tails. This is about half of the difference of two such logarithms, but at most 1.
  __aicore__ float Distance(Weight more, Weight less) const {
    const float high = ToFloat(more) * ToFloat(bracket_.total - less);
    const float low = ToFloat(less) * ToFloat(bracket_.total - more);
    return low > 0 ? (high - low) / (high + low) : 1;
  }
  __aicore__ float DistanceToHigh() const { return Distance(bracket_.target, bracket_.aboveHigh); }
  __aicore__ float Curvature() const { return DistanceToHigh() + Distance(bracket_.aboveLow, bracket_.target); }

  __aicore__ float Width() const { return finite_.high.value - finite_.low.value; }

  // The share of the bracket's width that is above the threshold, if the elements are spread evenly.
  __aicore__ float Share() const { return Curvature() > 0 ? DistanceToHigh() / Curvature() : 0; }

  // Whether the bracket is narrow, and the sample does not contradict the interpolation.
  __aicore__ bool IsEven() const {
    if (!(Curvature() < 1 && Width() < Infinity())) return false;
    const float values = ToFloat(ranks_.Count());
    const float above = ToFloat(RankBelow(Below(finite_.high.value - Share() * Width())) - ranks_.first);
    const float error = above - Share() * values;
    return ScalarMax(error, -error) <= ToFloat(Margin(values / 4)) + values / 8;
  }

  __aicore__ Estimate Interpolate() const {
    // The error of interpolation, as a share of the bracket, is this much and a part of the curvature.
    constexpr float kLeastError = 0.015;
    constexpr float kCurvatureError = 0.06;
    const float elements = Elements();
    const float share = Share();
    const float error =
        ToFloat(Margin(elements * share * (1 - share))) / elements + kLeastError + kCurvatureError * Curvature();
    const float width = Width();
    const float centre = finite_.high.value - share * width;
    // With many ties, the band could fall between two values. So each end grows to the nearest value of the sample.
    const Cut low = Below(ScalarMin(centre - error * width, Nearest(centre - error * width)));
    const Cut high = Above(ScalarMax(centre + error * width, Nearest(centre + error * width)));
    Band band{finite_.low.IsBelow(low) ? low : finite_.low, high.IsBelow(finite_.high) ? high : finite_.high};
    if (!band.low.IsBelow(band.high)) band = finite_;
    return {band, elements * (band.high.value - band.low.value) / width, Nearest(centre), false};
  }

  // The sample's value in the bracket that is nearest to `value`.
  __aicore__ float Nearest(float value) const {
    const uint32_t rank = ScalarMax(RankBelow(Below(value)), ranks_.first + 1);
    const float greater = At(rank - 1);
    const float less = At(ScalarMin(rank, ranks_.end - 1));
    return greater - value < value - less ? greater : less;
  }

  const Bracket& bracket_;
  const Sample& sample_;
  const List& sorted_;
  Band finite_;  // This is the bracket without -inf, which a scan cannot tell from its padding.
  Ranks ranks_;  // These are the sample's values in it.
  float affordable_;
  Scratch scratch_;
};

}  // namespace ascend_reduce::kernel::top_p
