// Plans the pass of op_kernel/arg_top_k/merge.
#include "passes.h"

namespace ascend_reduce {
namespace top_k {
namespace {

MergeTiling Sized(const Round& round, MergeTiling pass, uint64_t k) {
  SizeMergePass(round.info, round.CutInto(1).ListIndexBytes(), round.indexBytes, ToU32(k), pass);
  return pass;
}

// A window holds the ranks that it covers, up to five more intervals between samples, and the gaps between its lists.
MergeTiling MergeInFours(const Round& round, uint64_t repeats) {
  MergeTiling pass{};
  pass.window = ToU32(repeats * kRepeatWords);
  pass.listSamples = ToU32(ScalarMax(RoundDown(repeats, kBlockWords), kBlockWords));
  const uint32_t interval =
      RoundDown((pass.window - kMergeWays * MergedListUnit(round.info)) / (pass.listSamples + 5), kBlockWords);
  pass.windowRanks = interval * pass.listSamples;
  return Sized(round, pass, pass.window);
}

}  // namespace

MergeTiling WidestMerge(const Round& round) {
  constexpr uint64_t kFewestRepeats = 4;  // The smallest unified buffer holds such a window.
  return MergeInFours(round, Largest(CeilDiv(kMaxMergeList, kRepeatWords), [&](uint64_t repeats) {
                        return repeats <= kFewestRepeats || Fits(round.chip, MergeInFours(round, repeats));
                      }));
}

double MergeCycles(const Round& round, const MergeTiling& pass, Segments segments, uint32_t cores) {
  const double sampling = kMergeWays * pass.listSamples * cost::kBurst + cost::Steps(30);
  const double window = DigitCount(round.info) == 1 ? 1.6 * pass.window + cost::Steps(25)
                                                    : SelectCycles(round.info, {1, pass.window, pass.window, 0});
  double cycles = 0;
  for (; segments.Count() > 1; segments = segments.Merged()) {
    const double share = ToDouble(RoundUp(CeilDiv(round.outer * segments.Merged().ListedPerRow(), cores), kLineBytes));
    const bool samples = kMergeWays * segments.ListLength(0) > pass.window;
    cycles += cost::kExchange + (share / pass.windowRanks + 1) * (window + (samples ? sampling : 0));
  }
  return cycles;
}

BestCandidate<MergeTiling> PlanMerge(const Round& round, uint64_t segmentLength, uint32_t cores) {
  BestCandidate<MergeTiling> best;
  const uint64_t listed = round.CutInto(segmentLength).ListedPerRow();
  for (uint32_t levels = 0; levels <= kMaxLevels && listed <= kMaxTileLanes && round.forced->Wants("select");
       ++levels) {
    const SelectShape all{1, ToU32(listed), ToU32(round.k), levels};
    if (!GroupingHelps(all)) continue;
    const MergeTiling pass = Sized(round, {true, all.length, levels, 0, 0, {}, {}, {}, {}, {}, {}}, round.k);
    if (Fits(round.chip, pass))
      best.Consider(pass, cost::kExchange + ToDouble(CeilDiv(round.outer, cores)) * SelectCycles(round.info, all));
  }
  if (!round.forced->Wants("merge", best.cycles > 2 * cost::kExchange)) return best;
  const MergeTiling pass = WidestMerge(round);
  best.Consider(pass, MergeCycles(round, pass, round.CutInto(segmentLength), cores));
  return best;
}

}  // namespace top_k
}  // namespace ascend_reduce
