// Finds the cut above which a row's elements stay.
//
// k and p ask the same question: which is the highest cut that has at least a *target* weight above it? For k the
// weight is a count and the target is k. For p the weight is a mass, and the target is p times the mass of all that k
// has kept.
//
// The search keeps a *bracket*: a band whose low cut has enough weight above it, and whose high cut has too little.
// Each scan weighs a narrower band that the sampler has guessed. The search ends when the bracket holds only one value,
// or when all its elements have been collected and can be sorted. Ordinary rows need one scan.
#pragma once

#include "row_limits.h"
#include "sampler.h"
#include "team.h"

namespace ascend_reduce::kernel::top_p {

class CutSearch {
 public:
  __aicore__ CutSearch(TPipe& pipe, ElementInfo info, RowReader& reader, const TopKTopPTiling& tiling)
      : tiling_(tiling),
        collector_(pipe, tiling.collector),
        scanner_(pipe, info, reader, collector_, tiling.totals),
        sampler_(pipe, info, reader, tiling) {}

  // The row is the one that the reader has started. `team` is null if this core has the row to itself.
  // Sync: the scalar pipe may have read scratch.
  __aicore__ Cut Find(Limits limits, Team* team, Scratch scratch) {
    team_ = team;
    knowsMaximum_ = listHasTop_ = false;
    sampler_.Restart(/*ofSameRow=*/false);
    const bool usesK = limits.k >= 1 && limits.k < static_cast<int64_t>(tiling_.length);
    const Cut floor = usesK ? FindByCount(limits.k, scratch) : BelowAll();
    const bool usesP = limits.p < 1 && (!usesK || HasDistribution());
    return usesP ? FindByMass(limits.p, floor, scratch) : floor;
  }

 private:
  struct Bracket {
    Band band;
    Weight aboveLow;
    Weight aboveHigh;
    Weight target;  // It is 0 while the row's mass is not known, and so is `aboveLow`.
    bool byMass;
    float p;
  };

  __aicore__ bool HasDistribution() const { return maximum_ > -Infinity() && maximum_ < Infinity(); }

  __aicore__ Cut FindByCount(int64_t k, Scratch scratch) {
    Bracket bracket{{BelowAll(), AboveFinite()}, static_cast<Weight>(tiling_.length), 0, k, false, 0};
    const bool fitsList = k <= tiling_.collector.HalfCapacity();
    Probe probe = fitsList ? TopProbe(static_cast<uint32_t>(k), false, scratch) : NextProbe(bracket, scratch);
    const Findings findings = Measure(probe, scratch);
    if (maximum_ < Infinity()) return Settle(bracket, probe, findings, scratch);

    // The row has NaN or +inf, which the bracket has left out. So those are counted, and the search starts again.
    probe = {{BelowAll(), AboveFinite(), Above(Infinity())}, {false, true, true}, false, 0, false, false, false};
    const Findings special = Measure(probe, scratch);
    if (special.above[kLow] >= k) return probe.cuts[special.above[kHigh] >= k ? kHigh : kLow];
    bracket.aboveHigh = special.above[kLow];
    return Continue(bracket, scratch);
  }

  __aicore__ Cut FindByMass(float p, Cut floor, Scratch scratch) {
    // The first scan collects about so many elements, or all that k keeps.
    const uint32_t likelyNucleus = tiling_.collector.capacity / 4;
    Bracket bracket{{floor, AboveFinite()}, 0, 0, 0, true, p};
    sampler_.Restart(/*ofSameRow=*/true);
    if (knowsMaximum_) {
      const bool listHasAll = listHasTop_ && (!floor.IsBelow(listLow_) || listLow_ == BelowFinite());
      return listHasAll ? FinishKeptByK(p, floor, scratch) : Continue(bracket, scratch);
    }
    const Probe probe = TopProbe(likelyNucleus, true, scratch);
    Findings findings = Measure(probe, scratch);
    if (!HasDistribution()) return BelowAll();
    if (!findings.hasAll) return Continue(bracket, scratch);
    WeighTop(probe, findings, scratch);
    return Settle(bracket, probe, findings, scratch);
  }

  __aicore__ Probe TopProbe(uint32_t count, bool byMass, Scratch scratch) {
    const Cut low = sampler_.BelowTop(count, scratch);
    const bool weighsRest = byMass && low.value > -Infinity();
    return {{BelowAll(), low, AboveFinite()}, {weighsRest}, byMass, low.value, true, true, true};
  }

  // Turns the findings of a top probe into masses whose reference is the maximum.
  __aicore__ void WeighTop(const Probe& probe, Findings& findings, Scratch scratch) {
    const List& list = collector_.GetList();
    const Floats scale = scratch.Take<float>(1);
    Duplicate(scale, probe.reference, kBlockWords);
    PipeBarrier<PIPE_V>();
    ToMasses(scale, scale, maximum_, kBlockWords);
    SYNC_PIPES(V_S);
    const Weight rest = findings.above[kFloor] - findings.found * ToWeight(kUnitMass);
    if (list.size > 0) {
      findings.above[kLow] = ToWeight(MassTree(list.values, {0, list.size}, maximum_, scratch).Total() * kUnitMass);
    }
    findings.above[kFloor] = findings.above[kLow] + ToWeight(static_cast<float>(rest) * scale.GetValue(0));
  }

  __aicore__ Probe NextProbe(const Bracket& bracket, Scratch scratch) {
    const float share = bracket.target == 0 ? bracket.p
                                            : static_cast<float>(bracket.target - bracket.aboveHigh) /
                                                  static_cast<float>(bracket.aboveLow - bracket.aboveHigh);
    Guess guess = sampler_.Narrow(bracket.band, share, bracket.byMass, scratch);
    if (guess.band.low == BelowAll()) guess.band.low = BelowFinite();  // A scan's padding must stay out of the band.
    const bool countsBand = guess.collects && !bracket.byMass;
    return {{bracket.band.low, guess.band.low, guess.band.high},
            {bracket.target == 0, !(guess.band.low == bracket.band.low) && !countsBand,
             !(guess.band.high == bracket.band.high)},
            bracket.byMass,
            maximum_,
            guess.collects,
            !knowsMaximum_,
            false};
  }

  __aicore__ Findings Measure(const Probe& probe, Scratch scratch) {
    SYNC_PIPES(S_V);
    Findings findings = scanner_.Scan(probe, scratch);
    if (team_ != nullptr) team_->Exchange(probe, findings, collector_.GetList(), scratch);
    if (probe.findsMaximum) maximum_ = findings.maximum;
    knowsMaximum_ = true;
    listHasTop_ = probe.collects && findings.hasAll && probe.cuts[kHigh] == AboveFinite();
    listLow_ = probe.cuts[kLow];
    listIsSorted_ = false;
    return findings;
  }

  __aicore__ Cut Continue(const Bracket& bracket, Scratch scratch) {
    const Probe probe = NextProbe(bracket, scratch);
    return Settle(bracket, probe, Measure(probe, scratch), scratch);
  }

  // Narrows the bracket by a scan's findings, and scans again until the cut is known.
  __aicore__ Cut Settle(Bracket bracket, Probe probe, Findings findings, Scratch scratch) {
    while (true) {
      const bool isInBand = Narrow(bracket, probe, findings);
      if (bracket.band.low.value == bracket.band.high.value) return bracket.band.low;
      if (isInBand && probe.collects) {
        if (findings.hasAll) return FinishInList(bracket, findings.found, scratch);
        sampler_.Replace(collector_.GetList(), findings.found, scratch);
      }
      probe = NextProbe(bracket, scratch);
      findings = Measure(probe, scratch);
    }
  }

  // Returns whether the cut is in the probe's band.
  __aicore__ static bool Narrow(Bracket& bracket, const Probe& probe, const Findings& findings) {
    if (bracket.target == 0) {
      bracket.aboveLow = ScalarMax(findings.above[kFloor], 1);
      const Weight share = ToWeight(bracket.p * static_cast<float>(bracket.aboveLow));
      bracket.target = ScalarMin(ScalarMax(share, 1), bracket.aboveLow);
    }
    const Band band = probe.GetBand();
    const Weight aboveHigh = band.high == bracket.band.high ? bracket.aboveHigh : findings.above[kHigh];
    const Weight aboveLow = band.low == bracket.band.low        ? bracket.aboveLow
                            : probe.collects && !bracket.byMass ? aboveHigh + findings.found
                                                                : findings.above[kLow];
    const bool isAbove = aboveHigh >= bracket.target;
    const bool isBelow = !isAbove && aboveLow < bracket.target;
    if (!isBelow) {
      bracket.band.low = isAbove ? band.high : band.low;
      bracket.aboveLow = isAbove ? aboveHigh : aboveLow;
    }
    if (!isAbove) {
      bracket.band.high = isBelow ? band.low : band.high;
      bracket.aboveHigh = isBelow ? aboveLow : aboveHigh;
    }
    return !isAbove && !isBelow;
  }

  __aicore__ const List& SortedList(Scratch scratch) {
    SYNC_PIPES(S_V);
    if (!listIsSorted_) SortList(collector_.GetList(), scratch);
    listIsSorted_ = true;
    return collector_.GetList();
  }

  // The list has all `found` elements of the bracket. It is empty only if two sums of the same masses round
  // differently.
  __aicore__ Cut FinishInList(const Bracket& bracket, int64_t found, Scratch scratch) {
    if (found == 0) return bracket.band.low;
    const Floats& values = SortedList(scratch).values;
    const Weight missing = bracket.target - bracket.aboveHigh;
    if (!bracket.byMass) return Below(values.GetValue(missing - 1));
    const MassTree masses(values, {0, static_cast<uint32_t>(found)}, maximum_, scratch);
    return Below(values.GetValue(masses.RankReaching(static_cast<float>(missing) / kUnitMass)));
  }

  // The list has all finite elements that k has kept, so p needs no scan.
  __aicore__ Cut FinishKeptByK(float p, Cut floor, Scratch scratch) {
    const List& list = SortedList(scratch);
    const MassTree masses(list.values, {0, CountAbove(list, floor)}, maximum_, scratch);
    return Below(list.values.GetValue(masses.RankReaching(p * masses.Total())));
  }

  const TopKTopPTiling& tiling_;
  Collector collector_;
  Scanner scanner_;
  Sampler sampler_;
  Team* team_ = nullptr;
  bool knowsMaximum_ = false;
  float maximum_ = 0;
  // These describe the list after the latest scan.
  bool listHasTop_ = false;  // It has all finite elements above `listLow_`.
  Cut listLow_{};
  bool listIsSorted_ = false;
};

}  // namespace ascend_reduce::kernel::top_p
