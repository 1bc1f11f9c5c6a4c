// Guesses from a sorted sample where a row's threshold lies. A wrong guess costs another scan, and never changes the
// result.
#pragma once

#include "../common/keys/approximate.h"
#include "../common/tile/reduce_vertical.h"
#include "row_reader.h"
#include "sorted_list.h"

namespace ascend_reduce::kernel::top_p {

// A band that probably holds the threshold, and whether to collect its elements.
struct Guess {
  Band band;
  bool collects;
};

class Sampler {
 public:
  __aicore__ Sampler(TPipe& pipe, ElementInfo info, RowReader& reader, const TopKTopPTiling& tiling)
      : info_(info), reader_(reader), tiling_(tiling), sample_{Allocate<float>(pipe, tiling.sample), 0} {}

  // The next guess needs a sample of the whole row. `ofSameRow` keeps the present one if it is that.
  __aicore__ void Restart(bool ofSameRow) {
    if (!ofSameRow || !isOfRow_) sample_.size = 0;
  }

  // A cut that very probably has `count` elements above it, and not many more.
  //
  // Only the top of the sample matters. So it is folded into the maxima of a few groups, and those are sorted. A group
  // may hide one large element behind another, which only lowers the cut.
  __aicore__ Cut BelowTop(uint32_t count, Scratch scratch) {
    const uint32_t length = tiling_.reader.sampleLength;
    const float expected = ToFloat(count) * ToFloat(length) / ToFloat(tiling_.length);
    const uint32_t rank = ToCount(expected) + Margin(expected) + 1;
    const uint32_t mostGroups = ScalarMin(length, tiling_.collector.HalfCapacity());
    if (rank >= mostGroups) return BelowFinite();
    uint32_t groups = kRepeatWords;
    while (groups < 3 * rank && groups < mostGroups) groups *= 2;
    Take(length, groups, scratch);
    const Cut cut = LowCut(rank, ScalarMin(2 * rank, groups - 1));
    sample_.size = 0;
    return cut;
  }

  // From now on, the guesses come from this sample of a band that has `found` elements.
  __aicore__ void Replace(const List& list, int64_t found, Scratch scratch) {
    SYNC_PIPES(S_V);
    sample_.size = PadTo(kBlockWords, sample_.values, Halve(sample_.values, list.values, list.size));
    SortList(sample_, scratch);
    elementsEach_ = ToFloat(found) / ToFloat(CountAbove(sample_, BelowFinite()));
    isOfRow_ = false;
  }

  // Narrows a band, where `share` of its weight lies above the threshold. Whatever a scan then finds, the next band has
  // fewer values of the sample, unless it is the same band and is collected.
  __aicore__ Guess Narrow(const Band& band, float share, bool byMass, Scratch scratch) {
    if (sample_.size == 0) TakeOfRow(scratch);
    const Ranks ranks = RanksOf(band);
    const uint32_t capacity = tiling_.collector.capacity;
    if (ElementsOf(ranks) <= ToFloat(capacity / 4)) return {band, true};

    const uint32_t rank = byMass ? RankByMass(ranks, share, scratch)
                                 : ranks.first + ScalarMin(ToCount(share * ToFloat(ranks.Count())), ranks.Count() - 1);
    const uint32_t before = rank - ranks.first;
    const uint32_t after = ranks.end - 1 - rank;
    const uint32_t margin = Margin(ToFloat(before) * ToFloat(after) / ToFloat(ranks.Count()));
    if (before < margin && after < margin) return {band, true};

    const uint32_t top = rank - ScalarMin(before, margin);
    const uint32_t bottom = rank + ScalarMin(after, margin);
    const float tie = At(top);
    if (tie == At(bottom) && tie > -Infinity()) return {{Below(tie), Above(tie)}, false};
    Band narrow = band;
    if (after >= margin) narrow.low = LowCut(bottom, ScalarMin(bottom + margin, ranks.end - 1));
    if (before >= margin && tie > -Infinity()) narrow.high = HighCut(top, top - ScalarMin(top - ranks.first, margin));
    if (narrow.low == BelowAll()) narrow.low = BelowFinite();
    // A band with few values of the sample cannot be narrowed further, so its elements must become the next sample.
    constexpr uint32_t kFewValues = 48;
    const Ranks left = RanksOf(narrow);
    return {narrow, left.Count() < kFewValues || ElementsOf(left) <= 0.9F * ToFloat(capacity)};
  }

 private:
  __aicore__ static float ToFloat(int64_t count) { return static_cast<float>(count); }
  __aicore__ static uint32_t ToCount(float count) { return count > 0 ? static_cast<int32_t>(count) : 0; }

  // How far a rank with this variance may be off: three standard deviations, and a little more for small ranks.
  __aicore__ static uint32_t Margin(float variance) {
    const uint32_t square = ToCount(9 * variance);
    uint32_t root = 0;
    for (uint32_t bit = 1U << 8U; bit > 0; bit /= 2) root += (root + bit) * (root + bit) <= square ? bit : 0;
    return root + 3;
  }

  __aicore__ float At(uint32_t rank) const { return sample_.values.GetValue(rank); }
  __aicore__ Ranks RanksOf(const Band& band) const {
    return {CountAbove(sample_, band.high), CountAbove(sample_, band.low)};
  }
  __aicore__ float ElementsOf(Ranks ranks) const { return ToFloat(ranks.Count()) * elementsEach_; }

  // Each of these two cuts takes the value at `rank` into the band, unless its ties go on to the rank `outer`. So many
  // ties would fill the list.
  __aicore__ Cut LowCut(uint32_t rank, uint32_t outer) const {
    const float value = At(rank);
    return {value, At(outer) < value};
  }
  __aicore__ Cut HighCut(uint32_t rank, uint32_t outer) const {
    const float value = At(rank);
    return {value, At(outer) == value};
  }

  __aicore__ uint32_t RankByMass(Ranks ranks, float share, Scratch scratch) const {
    const float greatest = At(ranks.first);
    if (greatest == -Infinity()) return ranks.first;
    const MassTree masses(sample_.values, ranks, greatest, scratch);
    return masses.RankReaching(share * masses.Total());
  }

  __aicore__ void TakeOfRow(Scratch scratch) {
    const uint32_t length = ScalarMin(tiling_.reader.sampleLength, tiling_.collector.HalfCapacity());
    if (length == 0) return;
    Take(length, length, scratch);
    elementsEach_ = ToFloat(tiling_.length) / ToFloat(length);
    isOfRow_ = true;
  }

  // Loads `length` elements, and sorts the maxima of `groups` groups of them. NaN and +inf become -inf.
  __aicore__ void Take(uint32_t length, uint32_t groups, Scratch scratch) {
    SYNC_PIPES(S_V);
    Scratch loaded = scratch;
    const Floats lanes = ToApproximateKeys(info_, reader_.BeginSample(length), length, loaded);
    if (groups < length) TreeReduceInPlace<float>(MaxOrder(), {lanes, length}, {lanes, length}, {1, length, groups});
    const Bytes isFinite = loaded.TakeMask(groups);
    MarkBelow(isFinite, lanes, AboveFinite(), groups);
    PipeBarrier<PIPE_V>();
    SelectOrBits(sample_.values, isFinite, lanes, MaxOrder().Identity<float>(), groups);
    PipeBarrier<PIPE_V>();
    reader_.End();
    sample_.size = groups;
    SortList(sample_, scratch);
  }

  ElementInfo info_;
  RowReader& reader_;
  const TopKTopPTiling& tiling_;
  List sample_;             // It is empty if a new one is needed.
  float elementsEach_ = 0;  // One value of the sample stands for so many elements.
  bool isOfRow_ = false;
};

}  // namespace ascend_reduce::kernel::top_p
