// A sample of a row. It only guides the search: a sample that misleads costs more scans, but never changes the result.
#pragma once

#include "../common/keys/approximate.h"
#include "../common/tile/reduce_vertical.h"
#include "row_reader.h"
#include "sorted_list.h"

namespace ascend_reduce::kernel::top_p {

// These two conversions are for estimates. The device cannot convert between float and unsigned types.
__aicore__ inline float ToFloat(int64_t count) { return static_cast<float>(count); }
__aicore__ inline uint32_t ToCount(float count) {
  constexpr float kLargest = 0x1p30F;
  return count > 0 ? static_cast<int32_t>(count < kLargest ? count : kLargest) : 0;
}

// How far a random count with this variance may be off: three standard deviations, and a little more for small counts.
__aicore__ inline uint32_t Margin(float variance) {
  const uint32_t square = ToCount(9 * variance);
  uint32_t root = 0;
  for (uint32_t bit = 1U << 14U; bit > 0; bit /= 2) root += (root + bit) * (root + bit) <= square ? bit : 0;
  return root + 2;
}

// What a sample says about the greatest elements of its row.
struct Top {
  Cut low;         // About as many elements as were asked for are above it.
  float greatest;  // This is the greatest finite element of the sample, or -inf.
};

// The reader loads a long sample, which resolves the top of the row. Only a part of it is kept, and that part is sorted
// when it is first needed.
class Sample {
 public:
  __aicore__ Sample(TPipe& pipe, ElementInfo info, RowReader& reader, const TopKTopPTiling& tiling)
      : info_(info), reader_(reader), tiling_(tiling), kept_{Allocate<float>(pipe, tiling.keptSample), 0} {}

  // Samples the row that the reader has started, and looks for its `count` greatest elements, unless `count` is 0.
  // With `atLeast`, the cut is lowered until it very probably has that many above it.
  __aicore__ Top Take(uint32_t count, bool atLeast, Scratch scratch) {
    const RowReaderTiling& loaded = tiling_.reader;
    Top top{BelowFinite(), -Infinity()};
    kept_.size = 0;
    isOfBand_ = false;
    if (loaded.sampleLength == 0) return top;
    const Floats lanes = ToApproximateKeys(info_, reader_.BeginSample(), loaded.sampleLength, scratch);
    kept_.size = KeptLength();
    isSorted_ = false;
    elementsEach_ = ToFloat(static_cast<int64_t>(tiling_.length)) / ToFloat(kept_.size);
    const uint32_t burstBlocks = loaded.sampleLength / loaded.sampleBursts / kBlockWords;
    const uint32_t keptBlocks = kept_.size / loaded.sampleBursts / kBlockWords;
    DataCopy(kept_.values, lanes, DataCopyParams(loaded.sampleBursts, keptBlocks, burstBlocks - keptBlocks, 0));

    const float expected =
        ToFloat(count) * ToFloat(loaded.sampleLength) / ToFloat(static_cast<int64_t>(tiling_.length));
    const uint32_t rank = ToCount(expected) + (atLeast ? Margin(expected) : 0);
    const uint32_t mostGroups = ScalarMin(loaded.sampleLength, tiling_.collector.HalfCapacity());
    if (count == 0 || rank >= mostGroups) {
      PipeBarrier<PIPE_V>();
      reader_.EndSample();
      return top;
    }
    // Only the top of the sample matters, so only the maxima of a few groups are sorted.
    uint32_t groups = kRepeatWords;
    while (groups < 3 * rank && groups < mostGroups) groups *= 2;
    const List maxima{scratch.Take<float>(groups), groups};
    ReduceStrided<float>(MaxOrder(), {maxima.values, groups}, {lanes, loaded.sampleLength},
                         {1, loaded.sampleLength, groups}, scratch);
    reader_.EndSample();
    SortFinite(maxima, scratch);
    // Some large elements share a group, so fewer maxima than elements are above the cut.
    const uint32_t shared = groups < loaded.sampleLength ? rank * rank / (2 * groups + rank) : 0;
    return {CutAt(maxima, rank - shared), maxima.values.GetValue(0)};
  }

  // Replaces the sample with a part of `list`, which is a sample of a band that has `found` elements.
  __aicore__ void Replace(const List& list, int64_t found, Scratch scratch) {
    List part = list;
    while (part.size > KeptLength()) {
      const Floats halves = scratch.Take<float>(CeilDiv(part.size, 2U));
      part = {halves, Halve(halves, part.values, part.size)};
    }
    CopyLanes(kept_.values, part.values, part.size);
    PipeBarrier<PIPE_V>();
    kept_.size = part.size;
    SortList(kept_, scratch);
    kept_.size = CountAbove(kept_, BelowFinite());
    elementsEach_ = ToFloat(found) / ToFloat(kept_.size);
    isOfBand_ = isSorted_ = true;
  }

  // Forgets a sample of a band, which cannot guide another search.
  __aicore__ void KeepOnlyIfOfRow() {
    if (isOfBand_) kept_.size = 0;
  }

  __aicore__ const List& Sorted(Scratch scratch) {
    if (kept_.size > 0 && !isSorted_) {
      SYNC_PIPES(S_V);
      SortFinite(kept_, scratch);
    }
    isSorted_ = true;
    return kept_;
  }

  __aicore__ bool IsOfBand() const { return isOfBand_; }
  __aicore__ float ElementsEach() const { return elementsEach_; }

 private:
  __aicore__ uint32_t KeptLength() const { return tiling_.keptSample.bytes / kWordBytes; }

  // NaN and +inf become -inf.
  __aicore__ static void SortFinite(const List& list, Scratch scratch) {
    const Bytes isFinite = scratch.TakeMask(list.size);
    MarkBelow(isFinite, list.values, AboveFinite(), list.size);
    PipeBarrier<PIPE_V>();
    SelectOrBits(list.values, isFinite, list.values, MaxOrder().Identity<float>(), list.size);
    PipeBarrier<PIPE_V>();
    SortList(list, scratch);
  }

  // The cut below the value at `rank`. If that value has very many ties, which would fill the list, it is above them.
  __aicore__ static Cut CutAt(const List& sorted, uint32_t rank) {
    constexpr uint32_t kFewTies = 8;
    const float value = sorted.values.GetValue(rank);
    return {value, sorted.values.GetValue(ScalarMin(2 * rank + kFewTies, sorted.size - 1)) < value};
  }

  ElementInfo info_;
  RowReader& reader_;
  const TopKTopPTiling& tiling_;
  List kept_;
  float elementsEach_ = 1;  // One value that was kept stands for so many elements.
  bool isSorted_ = false;
  bool isOfBand_ = false;
};

}  // namespace ascend_reduce::kernel::top_p
