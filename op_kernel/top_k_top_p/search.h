// Finds the cut above which a row's elements stay.
//
// Each scan looks at a band that probably holds the threshold, and narrows the bracket. The search ends when the
// bracket holds only one value, or when the threshold is among collected elements, which are then sorted. The first
// scan collects the top of the row, so a small k or a small nucleus needs no other.
#pragma once

#include "guess.h"
#include "row_limits.h"
#include "team.h"

namespace ascend_reduce::kernel::top_p {

class CutSearch {
 public:
  __aicore__ CutSearch(TPipe& pipe, ElementInfo info, RowReader& reader, const TopKTopPTiling& tiling)
      : tiling_(tiling),
        collector_(pipe, tiling.collector),
        scanner_(pipe, info, reader, collector_, tiling.scanner),
        sample_(pipe, info, reader, tiling) {}

  // The row is the one that the reader has started. `team` is null if this core has the row to itself.
  // Sync: the scalar pipe may have read scratch.
  __aicore__ Cut Find(Limits limits, Team* team, Scratch scratch) {
    team_ = team;
    usesP_ = limits.p < 1;
    if (limits.k < 1 || limits.k >= static_cast<int64_t>(tiling_.length)) {
      const Top top = sample_.Take(usesP_ ? Budget().nucleus : 0, /*atLeast=*/false, scratch);
      return usesP_ ? FindByMass(limits.p, top, scratch) : BelowAll();
    }
    const Cut floor = FindByCount(limits.k, scratch);
    return usesP_ && HasDistribution() && floor.value < maximum_ ? FindAboveFloor(limits.p, floor, scratch) : floor;
  }

  // After Find, unless that has returned the cut below all elements.
  __aicore__ float Maximum() const { return maximum_; }

 private:
  __aicore__ const CollectBudget& Budget() const { return team_ == nullptr ? tiling_.budget : tiling_.teamBudget; }
  __aicore__ bool HasDistribution() const { return maximum_ > -Infinity() && maximum_ < Infinity(); }

  // Logits are usually near 0, which saves the subtraction of a reference.
  __aicore__ static float ReferenceFor(float greatest) {
    return greatest == -Infinity() || Suits(0, greatest) ? 0 : greatest;
  }

  // Whether masses with this reference neither overflow nor vanish, in a row with this maximum.
  __aicore__ static bool Suits(float reference, float maximum) {
    constexpr float kRange = 50;
    return maximum - reference > -kRange && maximum - reference < kRange;
  }

  __aicore__ Cut FindByCount(int64_t k, Scratch scratch) {
    Bracket bracket = Bracket::ForCount(k, static_cast<int64_t>(tiling_.length));
    const bool fitsList = k <= tiling_.collector.HalfCapacity();
    const Top top = sample_.Take(fitsList ? static_cast<uint32_t>(k) : 0, /*atLeast=*/true, scratch);
    Probe first = ProbeFor(bracket, fitsList ? Guess{{top.low, AboveFinite()}, true} : NextGuess(bracket, 0, scratch));
    first.findsMaximum = true;
    Scan(first, scratch);
    if (maximum_ < Infinity()) return Settle(bracket, scratch);

    // The row has NaN or +inf, which the bracket has left out. So those are counted, and the search starts again.
    Scan(ProbeFor(bracket, {{AboveFinite(), Above(Infinity())}, false}), scratch);
    if (findings_.counts[kLow] >= k) return probe_.cuts[findings_.counts[kHigh] >= k ? kHigh : kLow];
    bracket.aboveHigh = findings_.counts[kLow];
    return Search(bracket, scratch);
  }

  // For p without k. The first scan also finds the mass of the row.
  __aicore__ Cut FindByMass(float p, const Top& top, Scratch scratch) {
    Probe first{
        {BelowAll(), top.low, AboveFinite()}, {true, false, false}, true, ReferenceFor(top.greatest), true, true};
    Scan(first, scratch);
    if (!HasDistribution()) return BelowAll();
    if (!Suits(first.reference, maximum_)) {
      first.reference = maximum_;
      Scan(first, scratch);
    }
    return Settle(Bracket::ForMass(p, BelowAll(), findings_.masses[kFloor], first.reference), scratch);
  }

  // For p after k, which has kept the elements above `floor`. The last scan for k has usually found their mass too.
  __aicore__ Cut FindAboveFloor(float p, Cut floor, Scratch scratch) {
    const float reference = ReferenceFor(maximum_);
    const Band band = probe_.GetBand();
    const bool listReachesFloor = probe_.collects && findings_.hasAll && floor.IsBelow(band.high) &&
                                  (!floor.IsBelow(band.low) || band.low == BelowFinite());
    const bool listHasAll = listReachesFloor && band.high == AboveFinite();
    float mass = 0;
    if (listHasAll || (listReachesFloor && probe_.weighs[kFloor] && findings_.found > 0)) {
      const List& list = SortedList(scratch);
      Scratch rest = scratch;
      const MassTree masses(list.values, {0, CountAbove(list, floor)}, reference, rest);
      mass = masses.Total();
      if (listHasAll) return Below(list.values.GetValue(masses.RankReaching(p * mass)));
    } else if (!probe_.weighs[kFloor] || !(probe_.cuts[kFloor] == floor)) {
      Scan({{floor, floor, floor}, {true, false, false}, true, reference, false, false}, scratch);
    }
    sample_.KeepOnlyIfOfRow();
    return Search(Bracket::ForMass(p, floor, mass + findings_.masses[kFloor], reference), scratch);
  }

  __aicore__ Guess NextGuess(const Bracket& bracket, uint32_t guesses, Scratch scratch) {
    return Guesser(bracket, sample_, Budget().band, scratch).Make(guesses);
  }

  // The weights at the bracket's ends are known, and the collected elements give the weight of their band.
  __aicore__ static Probe ProbeFor(const Bracket& bracket, const Guess& guess) {
    const Band& band = guess.band;
    return {{guess.collects ? band.high : band.low, band.low, band.high},
            {false, !guess.collects && !(band.low == bracket.band.low), !(band.high == bracket.band.high)},
            bracket.byMass,
            bracket.reference,
            guess.collects,
            false};
  }

  __aicore__ void Scan(const Probe& probe, Scratch scratch) {
    SYNC_PIPES(S_V);
    probe_ = probe;
    findings_ = scanner_.Scan(probe_, scratch);
    if (team_ != nullptr) team_->Exchange(probe_, findings_, collector_.GetList(), scratch);
    if (probe_.findsMaximum) maximum_ = findings_.maximum;
    listIsSorted_ = false;
  }

  // A scan that may be the last for k also weighs the floor, if p will need that.
  __aicore__ void ScanFor(const Bracket& bracket, const Guess& guess, Scratch scratch) {
    Probe probe = ProbeFor(bracket, guess);
    if (!bracket.byMass && usesP_ && HasDistribution() && (guess.collects || guess.band.HasOneValue())) {
      probe.weighs[kFloor] = !(probe.cuts[kFloor] == AboveFinite());
      probe.reference = ReferenceFor(maximum_);
    }
    Scan(probe, scratch);
  }

  __aicore__ Cut Search(const Bracket& bracket, Scratch scratch) {
    ScanFor(bracket, NextGuess(bracket, 0, scratch), scratch);
    return Settle(bracket, scratch);
  }

  // Narrows the bracket by the latest scan, and scans again until the cut is known.
  __aicore__ Cut Settle(Bracket bracket, Scratch scratch) {
    for (uint32_t guesses = 1;; ++guesses) {
      const Band band = probe_.GetBand();
      for (uint32_t cut = kLow; cut < kCuts; ++cut) {
        if (probe_.Counts(cut)) bracket.Narrow(probe_.cuts[cut], findings_.counts[cut]);
        if (probe_.AddsMass(cut)) bracket.Narrow(probe_.cuts[cut], bracket.WeightOf(findings_.masses[cut]));
      }
      const bool listIsOfUse = probe_.collects && band.high == bracket.band.high;
      Cut cut{};
      if (listIsOfUse &&
          (bracket.byMass ? FindMassInList(bracket, cut, scratch) : FindRankInList(bracket, cut, scratch))) {
        return cut;
      }
      if (bracket.band.HasOneValue()) return bracket.band.low;

      if (listIsOfUse && band == bracket.band) sample_.Replace(collector_.GetList(), findings_.found, scratch);
      // If the elements of a band did not fit the list, its mass is still unknown.
      const bool isUnweighed = band.high == bracket.band.high && !(band == bracket.band);
      ScanFor(bracket, isUnweighed ? Guess{band, false} : NextGuess(bracket, guesses, scratch), scratch);
    }
  }

  // These two follow a scan that has collected the top of the bracket. If the threshold is in the list, they set `cut`
  // and return true. Otherwise they narrow the bracket, if the weight of the band is known.
  __aicore__ bool FindRankInList(Bracket& bracket, Cut& cut, Scratch scratch) {
    const bool isInList = findings_.hasAll && findings_.found >= bracket.Missing();
    if (isInList) cut = Below(SortedList(scratch).values.GetValue(bracket.Missing() - 1));
    bracket.Narrow(probe_.cuts[kLow], bracket.aboveHigh + findings_.found);
    return isInList;
  }

  __aicore__ bool FindMassInList(Bracket& bracket, Cut& cut, Scratch scratch) {
    if (!findings_.hasAll) return false;
    const Cut low = probe_.cuts[kLow];
    // Two sums of the same masses may round differently. So the whole bracket can seem too light, or even be empty.
    const bool isWhole = low == bracket.band.low || low == BelowFinite();
    const auto found = static_cast<uint32_t>(findings_.found);
    cut = low;
    Weight weight = 0;
    // The top of a flat row is too light, which is cheaper to see than to sort it.
    constexpr uint32_t kQuicklySorted = 640;
    const bool looksFirst = found > kQuicklySorted && probe_.findsMaximum && !isWhole;
    if (looksFirst) {
      const List& list = collector_.GetList();
      Scratch rest = scratch;
      weight = bracket.WeightOf(MassTree(list.values, {0, list.size}, bracket.reference, rest).Total());
      SYNC_PIPES(S_V);
    }
    if (found > 0 && (!looksFirst || weight >= bracket.Missing())) {
      const Floats& values = SortedList(scratch).values;
      const MassTree masses(values, {0, found}, bracket.reference, scratch);
      weight = bracket.WeightOf(masses.Total());
      if (isWhole || weight >= bracket.Missing()) {
        cut = Below(values.GetValue(masses.RankReaching(bracket.MassOf(bracket.Missing()))));
      }
    }
    if (isWhole || weight >= bracket.Missing()) return true;
    bracket.Narrow(low, bracket.aboveHigh + weight);
    return false;
  }

  __aicore__ const List& SortedList(Scratch scratch) {
    if (!listIsSorted_) SortList(collector_.GetList(), scratch);
    listIsSorted_ = true;
    return collector_.GetList();
  }

  const TopKTopPTiling& tiling_;
  Collector collector_;
  Scanner scanner_;
  Sample sample_;
  // These describe the row,
  Team* team_ = nullptr;
  bool usesP_ = false;
  float maximum_ = 0;  // NaN wins.
  // and these its latest scan.
  Probe probe_{};
  Findings findings_{};
  bool listIsSorted_ = false;
};

}  // namespace ascend_reduce::kernel::top_p
