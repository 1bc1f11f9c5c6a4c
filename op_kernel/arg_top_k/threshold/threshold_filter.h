// Finds the *candidates* of a chunk, which are the elements that may beat a threshold. They come one batch at a time,
// in the order of their positions.
//
// GatherMask is slow, so the filter compares the best key of each group first. If few groups pass, it then compares
// only their members. Sync: the scalar pipe waits for each count.
#pragma once

#include "../pass_context.h"
#include "tiling.h"

namespace ascend_reduce::kernel::top_k {

struct Threshold {
  float key;      // This is its approximate key.
  uint64_t bits;  // This is the widened element, repeated to fill 64 bits.
};

// What happens to elements that equal the threshold. If its key is not exact, some of them pass in either case.
enum class Ties : uint8_t { kPass, kFail };

// For each chunk: call Start, and then Next while HasMore. The threshold may rise between two batches.
class ThresholdFilter {
 public:
  __aicore__ ThresholdFilter(const PassContext& context, const PayloadTable& payloads,
                             const ThresholdFilterTiling& tiling)
      : info_(context.info),
        order_(context.order),
        payloads_(payloads),
        batch_(tiling.batch),
        groups_(Allocate<int32_t>(context.pipe, tiling.groups)),
        candidates_(Allocate<int32_t>(context.pipe, tiling.candidates)) {}

  __aicore__ const Threshold& GetThreshold() const { return threshold_; }
  __aicore__ void SetThreshold(const Threshold& threshold) { threshold_ = threshold; }

  // Whether every element with the threshold's key equals the threshold.
  __aicore__ bool ThresholdIsExact() const {
    return DigitCount(info_) == 1 || (info_.IsInteger() && IsExactInteger(threshold_.key));
  }

  __aicore__ void Start(const Bytes& elements, uint32_t length, Ties ties, Scratch scratch) {
    elements_ = elements;
    length_ = ThresholdIsNan() && order_.max ? 0 : length;
    ties_ = ties;
    const uint32_t all = length_ / kGroupLanes;
    uint32_t passed = 0;
    if (all > 0) {
      const Floats best = scratch.Take<float>(RoundUp(length, kRepeatWords) / kGroupLanes);
      ReduceChunk(best, scratch);
      passed = Filter(groups_, payloads_.Lanes(), best, all, /*areElements=*/false, scratch);
    }
    const bool few = 2 * passed <= all;
    nextGroup_ = 0;
    groupCount_ = few ? passed : 0;
    position_ = few ? all * kGroupLanes : 0;
  }

  __aicore__ bool HasMore() const { return nextGroup_ < groupCount_ || position_ < length_; }

  // Leaves the offsets of the next batch's candidates in Candidates(), and returns their number.
  __aicore__ uint32_t Next(Scratch scratch) {
    return nextGroup_ < groupCount_ ? FilterMembers(scratch) : FilterElements(scratch);
  }
  __aicore__ const Ints& Candidates() const { return candidates_; }

  // From this position on, which is a multiple of 8, every element is compared. The caller may take over a part.
  __aicore__ uint32_t Position() const { return position_; }
  __aicore__ void SkipTo(uint32_t position) { position_ = position; }

  // How many of at most a batch of elements have a key that is not NaN. It overwrites the candidates.
  __aicore__ uint32_t CountNumbers(const Bytes& elements, uint32_t count, Scratch scratch) const {
    const Bytes mask = scratch.TakeMask(count);
    const Floats keys = ToApproximateKeys(info_, elements, count, scratch);
    CompareLanes(mask, keys, CMPMODE::EQ, keys, count);
    PipeBarrier<PIPE_V>();
    return PackMarked(candidates_, payloads_.Lanes(), mask, count);
  }

 private:
  // Nothing is greater than such a threshold, and every number is less. It comes only with ties that fail.
  __aicore__ bool ThresholdIsNan() const { return !info_.IsDouble() && IsNan(threshold_.key); }

  // best = the best approximate key of each group of the chunk.
  __aicore__ void ReduceChunk(const Floats& best, Scratch scratch) const {
    const Floats keys = ToSparseKeys(info_, elements_, length_, scratch);
    if (!info_.IsDouble()) return ReduceGroups(order_, best, keys, length_);
    // A group of doubles is two blocks. They are combined as they lie, and then the low words are left out.
    const uint32_t count = RoundUp(length_, kRepeatWords);
    const Floats combined = scratch.Take<float>(count);
    const Rows<float> groups{keys, 2 * kBlockWords};
    CombineByBlock<float>(order_, {combined, kBlockWords}, groups, groups.From(kBlockWords), count / kGroupLanes,
                          kBlockWords);
    PipeBarrier<PIPE_V>();
    ReduceGroups(order_, best, combined, count, kOddLanes);
  }

  // Marks the keys that pass, or those that fail. A comparison with NaN is false, so only the second way lets NaN pass.
  __aicore__ void Mark(const Bytes& mask, const Floats& keys, uint32_t count, bool passing) const {
    const bool tiesPass = ties_ == Ties::kPass || !ThresholdIsExact() || ThresholdIsNan();
    const float key = ThresholdIsNan() ? FloatFromBits(kInfinityBits) : threshold_.key;
    CompareLanes(mask, keys, Order{order_.max == passing}.Better(tiesPass == passing), key, count);
    PipeBarrier<PIPE_V>();
  }

  // Packs the marked lanes of `src`, and returns their number.
  __aicore__ static uint32_t PackMarked(const Ints& dst, const Ints& src, const Bytes& mask, uint32_t count) {
    uint64_t kept = 0;
    GatherMask(As<uint32_t>(dst), As<uint32_t>(src), As<uint32_t>(mask), true, count, GatherMaskParams(1, 1, 0, 0),
               kept);
    SYNC_PIPES(V_S);
    return static_cast<uint32_t>(kept);
  }

  // Packs the lanes of `src` whose keys pass. A NaN key may stand for a whole group, or for a huge double, and must
  // then pass. Only as the key of one narrower element is it known to lose against a threshold for the least.
  __aicore__ uint32_t Filter(const Ints& dst, const Ints& src, const Floats& keys, uint32_t count, bool areElements,
                             Scratch scratch) const {
    const bool marksPassing = info_.IsInteger() || (areElements && !order_.max && !info_.IsDouble());
    const Bytes mask = scratch.TakeMask(count);
    Mark(mask, keys, count, marksPassing);
    if (!marksPassing) InvertMask(mask, count);
    return PackMarked(dst, src, mask, count);
  }

  __aicore__ uint32_t FilterMembers(Scratch scratch) {
    const uint32_t groups = ScalarMin(groupCount_ - nextGroup_, batch_ / kGroupLanes);
    const uint32_t count = groups * kGroupLanes;
    const Ints offsets = scratch.Take<int32_t>(count);
    payloads_.ListMembers(offsets, groups_[nextGroup_], kPayloadBase, 1, groups, scratch);
    nextGroup_ += groups;
    const Bytes members = scratch.Take(RoundUp(count, kRepeatWords) * WidenedBytes(info_));
    if (info_.IsDouble()) {
      // Only the high words are needed.
      const Ints byteOffsets = As<int32_t>(scratch.Rest());
      ShiftUp(byteOffsets, offsets, 1, count);
      GatherLanes(As<float>(members), As<float>(elements_), byteOffsets, count, kWordBytes);
      PipeBarrier<PIPE_V>();
    } else {
      GatherAtOffsets(members, elements_, offsets, count, WidenedBytes(info_), scratch);
    }
    const Floats keys = info_.IsDouble() ? As<float>(members) : ToApproximateKeys(info_, members, count, scratch);
    return Filter(candidates_, offsets, keys, count, /*areElements=*/true, scratch);
  }

  __aicore__ uint32_t FilterElements(Scratch scratch) {
    const uint32_t first = position_;
    const uint32_t count = ScalarMin(length_ - first, batch_);
    const uint32_t bytes = WidenedBytes(info_);
    const uint32_t early = first % kCandidateUnit;  // A group of 16-bit elements is half a block.
    position_ += count;
    const Bytes mask = scratch.TakeMask(count);
    Scratch withKeys = scratch;
    const Floats keys = ToApproximateKeys(info_, elements_[(first - early) * bytes], early + count, withKeys)[early];
    uint32_t passed = 0;
    if (ties_ == Ties::kPass || ThresholdIsExact()) {
      withKeys.Take<float>(kRepeatWords);  // The comparison reads this far.
      passed = Filter(candidates_, payloads_.Lanes(), keys, count, /*areElements=*/true, withKeys);
    } else {
      // Otherwise a row that is full of one value, such as a masked row, would pass whole.
      Mark(mask, keys, count, /*passing=*/false);
      MarkCopiesOfThreshold(mask, elements_[first * bytes], count, scratch);
      InvertMask(mask, count);
      passed = PackMarked(candidates_, payloads_.Lanes(), mask, count);
    }
    if (passed > 0)
      AddScalar(candidates_, candidates_, static_cast<int32_t>(first << kOffsetShift) - kPayloadBase, passed);
    return passed;
  }

  // Also marks the elements, of 32 or 64 bits, that have exactly the bits of the threshold.
  __aicore__ void MarkCopiesOfThreshold(const Bytes& mask, const Bytes& elements, uint32_t count,
                                        Scratch scratch) const {
    const Bytes same[] = {scratch.TakeMask(count), scratch.TakeMask(count)};
    const Planes<int32_t> words =
        info_.Planes() == 2 ? ToWords(elements, count, scratch) : Planes<int32_t>{As<int32_t>(elements)};
    for (uint32_t plane = 0; plane < info_.Planes(); ++plane) {
      CompareLanes(same[plane], words[plane], CMPMODE::EQ, static_cast<int32_t>(threshold_.bits >> (32 * plane)),
                   count);
    }
    PipeBarrier<PIPE_V>();
    if (info_.Planes() == 2) AndMask(same[0], same[1], count);
    OrMask(mask, same[0], count);
  }

  ElementInfo info_;
  Order order_;
  const PayloadTable& payloads_;
  uint32_t batch_;
  Ints groups_;
  Ints candidates_;
  Threshold threshold_{};
  // The chunk, and how far the filter has come: first through the groups that passed, and then through the elements
  // that no group covers.
  Bytes elements_;
  uint32_t length_ = 0;
  Ties ties_ = Ties::kFail;
  uint32_t nextGroup_ = 0;
  uint32_t groupCount_ = 0;
  uint32_t position_ = 0;
};

// Element `index` of widened `elements`. Sync: the scalar pipe waits for the answer.
__aicore__ inline Threshold ReadThreshold(ElementInfo info, const Bytes& elements, uint32_t index, Scratch scratch) {
  const uint32_t bytes = WidenedBytes(info);
  const uint32_t lane = index % kCandidateUnit;
  const Bytes start = elements[(index - lane) * bytes];
  const Floats keys = ToSparseKeys(info, start, kCandidateUnit, scratch);
  SYNC_PIPES(V_S);
  const float key = keys.GetValue((lane + 1) * SparseKeyStride(info) - 1);
  const uint64_t bits = bytes == 2   ? As<uint16_t>(start).GetValue(lane) * uint64_t{0x0001000100010001}
                        : bytes == 4 ? As<uint32_t>(start).GetValue(lane) * uint64_t{0x0000000100000001}
                                     : As<uint64_t>(start).GetValue(lane);
  SYNC_PIPES(S_V);
  return {key, bits};
}

}  // namespace ascend_reduce::kernel::top_k
