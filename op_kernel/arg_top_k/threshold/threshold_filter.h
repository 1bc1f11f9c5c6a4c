// Finds the elements of a tile that may beat a threshold, a batch at a time and in order of position.
//
// GatherMask is slow, so it sifts the groups first. If few remain, it then sifts only their members.
// Sync: finished on return, and the scalar pipe has waited for it.
#pragma once

#include "../tile/tile_top_k.h"

namespace ascend_reduce::kernel::top_k {

// An element that candidates must beat.
struct Threshold {
  float coarse;
  uint64_t bits;  // as it is held, repeated
};

// What becomes of elements that are just as good as the threshold. Unless its coarse key is exact, some pass anyway.
enum class Ties : uint8_t { kPass, kFail };

// For each tile: Start, and then Next while there is More. The threshold may rise between batches.
class ThresholdFilter {
 public:
  __aicore__ ThresholdFilter(TPipe& pipe, const TileTopK& ranker, const TopKSelectPass& pass)
      : ranker_(ranker),
        format_(ranker.Type()),
        batch_(pass.batch),
        groups_(As<int32_t>(Allocate(pipe, pass.buffers.extra[2]))),
        hits_(As<int32_t>(Allocate(pipe, pass.buffers.extra[3]))) {}

  __aicore__ const Threshold& Bar() const { return bar_; }
  __aicore__ void SetBar(const Threshold& bar) { bar_ = bar; }

  // Whether an element whose coarse key ties with the threshold's ties with it.
  __aicore__ bool BarIsExact() const {
    return format_.Digits() == 1 || (format_.IsInteger() && IsExactInteger(bar_.coarse));
  }

  __aicore__ void Start(const Bytes& elements, uint32_t length, Ties ties) {
    elements_ = elements;
    length_ = length;
    ties_ = ties;
    if (BarIsNan() && ranker_.GetsMax()) length_ = 0;
    const uint32_t all = length_ / kGroupLanes;
    const uint32_t groups =
        all == 0 ? 0 : Sift(groups_, ranker_.Tags(), ranker_.BestOfCoarseGroups(elements, length), all);
    const bool few = 2 * groups <= all;
    group_ = 0;
    groupCount_ = few ? groups : 0;
    done_ = few ? all * kGroupLanes : 0;
  }

  __aicore__ bool More() const { return group_ < groupCount_ || done_ < length_; }

  // Leaves the offsets of the next batch in Hits(), and gives how many they are.
  __aicore__ uint32_t Next() { return group_ < groupCount_ ? SiftMembers() : SiftAll(); }
  __aicore__ Ints Hits() const { return hits_; }

  // From this position on, a multiple of 8, the tile is sifted element by element. The caller may deal with some
  // itself.
  __aicore__ uint32_t Reached() const { return done_; }
  __aicore__ void SkipTo(uint32_t position) { done_ = position; }

  // How many of these floats, at most a batch, are not NaN. The hits are lost.
  __aicore__ uint32_t CountNumbers(const Floats& values, uint32_t count) const {
    Compare(ranker_.Bits(), values, values, CMPMODE::EQ, RoundUp(count, kLanes));
    PipeBarrier<PIPE_V>();
    return Pack(hits_, ranker_.Tags(), count);
  }

 private:
  // Nothing is greater than such a threshold, and every number is less. It comes only with ties that fail.
  __aicore__ bool BarIsNan() const { return !format_.IsDouble() && IsNan(bar_.coarse); }

  // Marks the coarse keys that pass, or else those that fail. Only the second way lets a NaN on either side pass.
  __aicore__ void Mark(const Floats& coarse, uint32_t count, bool passing) const {
    const bool tiesPass = ties_ == Ties::kPass || !BarIsExact() || BarIsNan();
    const CMPMODE above = tiesPass == passing ? CMPMODE::GE : CMPMODE::GT;
    const CMPMODE below = tiesPass == passing ? CMPMODE::LE : CMPMODE::LT;
    CompareScalar(ranker_.Bits(), coarse, BarIsNan() ? FloatOf(kInfinity) : bar_.coarse,
                  ranker_.GetsMax() == passing ? above : below, RoundUp(count, kLanes));
    PipeBarrier<PIPE_V>();
  }

  // Packs the `names` of the marked lanes, and returns how many.
  __aicore__ uint32_t Pack(const Ints& dst, const Ints& names, uint32_t count) const {
    uint64_t kept = 0;
    GatherMask(As<uint32_t>(dst), As<uint32_t>(names), As<uint32_t>(ranker_.Bits()), true, count,
               GatherMaskParams(1, 1, 0, 0), kept);
    SYNC_PIPES(V_S);
    return static_cast<uint32_t>(kept);
  }

  __aicore__ uint32_t PackUnmarked(const Ints& dst, const Ints& names, uint32_t count) const {
    const LocalTensor<uint16_t> bits = As<uint16_t>(ranker_.Bits());
    Not(bits, bits, static_cast<int32_t>(RoundUp(count, kLanes) / 16));
    PipeBarrier<PIPE_V>();
    return Pack(dst, names, count);
  }

  // Packs the names of the coarse keys that pass. A NaN may stand for a group, or for any huge double. Only as the key
  // of a single narrower element can it be known to lose.
  __aicore__ uint32_t Sift(const Ints& dst, const Ints& names, const Floats& coarse, uint32_t count,
                           bool single = false) const {
    const bool nansLose = single && !ranker_.GetsMax() && !format_.IsDouble();
    const bool marksPassing = format_.IsInteger() || nansLose;
    Mark(coarse, count, marksPassing);
    return marksPassing ? Pack(dst, names, count) : PackUnmarked(dst, names, count);
  }

  __aicore__ uint32_t SiftMembers() {
    const uint32_t groups = ScalarMin(groupCount_ - group_, batch_);
    const uint32_t members = groups * kGroupLanes;
    const Ints offsets = ranker_.Order();
    ExpandGroups(offsets, groups_[group_], kTagBase, 1, groups, ranker_.Tags(), ranker_.Work());
    group_ += groups;
    return Sift(hits_, offsets, ranker_.KeyMaker().CoarseAt(elements_, offsets, members), members, true);
  }

  __aicore__ uint32_t SiftAll() {
    const uint32_t first = done_;
    const uint32_t count = ScalarMin(length_ - first, batch_ * kGroupLanes);
    const uint32_t bytes = format_.HeldBytes();
    const uint32_t early = first % kPoolGranule;  // 16-bit groups are half a block
    const Floats coarse = ranker_.KeyMaker().Coarse(elements_[(first - early) * bytes], early + count)[early];
    done_ += count;
    uint32_t hits = 0;
    if (ties_ == Ties::kPass || BarIsExact()) {
      hits = Sift(hits_, ranker_.Tags(), coarse, count, true);
    } else {  // a row full of one value, such as a mask, would otherwise pass whole
      Mark(coarse, count, false);
      ranker_.KeyMaker().MarkCopies(ranker_.Bits(), elements_[first * bytes], count, bar_.bits);
      hits = PackUnmarked(hits_, ranker_.Tags(), count);
    }
    if (hits == 0) return 0;
    Adds(hits_, hits_, static_cast<int32_t>(first * kKeyBytes) - kTagBase, static_cast<int32_t>(hits));
    PipeBarrier<PIPE_V>();
    return hits;
  }

  const TileTopK& ranker_;
  Format format_;
  uint32_t batch_;  // in groups
  Ints groups_;
  Ints hits_;
  Threshold bar_{};
  // The tile, and how far it has come: through the groups that pass, and then through what no such group covers.
  Bytes elements_;
  uint32_t length_ = 0;
  Ties ties_ = Ties::kFail;
  uint32_t group_ = 0;
  uint32_t groupCount_ = 0;
  uint32_t done_ = 0;
};

}  // namespace ascend_reduce::kernel::top_k
