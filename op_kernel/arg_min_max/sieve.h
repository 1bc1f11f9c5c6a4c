// Rules out most of a long 64-bit row by its rounded keys, at a fraction of the cost of racing it: first all tiles but
// one, and then all but a few elements, which the scalar pipe compares.
#pragma once

#include "../common/keys/approximate.h"
#include "columns/tasks.h"
#include "row_best.h"

namespace ascend_reduce::kernel::arg {

// A tile is whole repeats of keys. Sync: everything is finished on return, but for the copies out.
template <class T>
class Sieve {
 public:
  __aicore__ Sieve(const PassContext& sweep, ColumnLoader& loader)
      : sweep_(sweep), buffers_(sweep.buffers), loader_(loader), works_(sweep.pass.rounded != 0) {}

  // Gives the steps of `task` that still have to race, or none if it has written the winner. The loader has been
  // started on all of them, and is left started on those and the `later` tasks.
  __aicore__ Range Sift(const ColumnTask& task, const Range& later) {
    if (!works_ || task.part.steps == 1) return {0, task.part.steps};
    const Range steps = BestSteps(task.part.steps);
    loader_.Start(task, steps, later);
    if (steps.end - steps.begin > 1) return steps;
    if (WriteWinner(task, steps.begin)) return {0, 0};
    loader_.Start(task, steps, later);
    return steps;
  }

 private:
  static constexpr uint32_t kStride = kRoundedStride<T>;
  static constexpr uint32_t kLanes = kRepeatLanes<float>;
  static constexpr uint32_t kMostRivals = 64;  // the scalar pipe takes about as long for these as a race does

  __aicore__ static bool IsExact(int32_t keyBits) { return kHasExactKeys<T> && IsExactInteger(FloatOf(keyBits)); }

  // From the first to the last step that may hold the winner. Where keys look like NaN, or tie from the start, the
  // next rows' likely do too, so the sieve stops for good.
  __aicore__ Range BestSteps(uint32_t count) {
    constexpr int32_t kInfinity = LaneTraits<float>::kWorst<Least>;
    Range steps{0, 0};
    int32_t bestRank = INT32_MIN;
    for (uint32_t step = 0; step < count; ++step) {
      const int32_t bits = BestOfNextTile();
      const int32_t magnitude = bits & INT32_MAX;
      const int32_t rank = (bits < 0) == sweep_.goal.max ? -magnitude : magnitude;
      works_ = magnitude <= kInfinity && (step != 1 || rank != bestRank || IsExact(bits));
      if (!works_) return {0, count};
      if (rank > bestRank || (rank == bestRank && IsExact(bits) && sweep_.goal.last)) {
        bestRank = rank;
        bestBits_ = bits;
        steps = {step, step + 1};
      } else if (rank == bestRank && !IsExact(bits)) {
        steps.end = step + 1;
      }
    }
    return steps;
  }

  // The bits of its best key.
  __aicore__ int32_t BestOfNextTile() const {
    const uint32_t count = sweep_.pass.rows;
    const Rows<float> keys{RoundKeys<T>(loader_.Next(), count, buffers_), 0};
    const Rows<float> repeat{buffers_.Get<float>(kArgWork), kLanes};
    const LocalTensor<float> spare = buffers_.Get<float>(kArgSpare);
    uint64_t lanes[] = {StridedLanes(kLanes, kStride), 0};
    ReduceStrided(EitherPicker<float>(sweep_.goal.max), repeat, keys, {1, count * kStride, kLanes}, spare);
    sweep_.input.EndConsume();
    return BitsOfBestInRepeat(repeat.data, lanes, sweep_.goal.max, spare);
  }

  // Gives false if too many elements of the next tile, which is `step`, have the best key.
  __aicore__ bool WriteWinner(const ColumnTask& task, uint64_t step) const {
    const ArgPass& pass = sweep_.pass;
    const Bytes tile = loader_.Next();
    const Positions position = buffers_.Get<int32_t>(kArgPositions);
    const Bytes element = buffers_.Get(kArgElements);
    sweep_.results.Reclaim();
    AscendC::CompareScalar(buffers_.Mask(0), RoundKeys<T>(tile, pass.rows, buffers_), FloatOf(bestBits_),
                           AscendC::CMPMODE::EQ, pass.rows * kStride);
    SYNC_PIPES(V_S);
    const int32_t place = BestHit(As<int64_t>(tile), As<uint64_t>(buffers_.Mask(0)));
    if (place >= 0) {
      As<int64_t>(element).SetValue(0, As<int64_t>(tile).GetValue(place));
      position.SetValue(0,
                        static_cast<int32_t>(StepStart(pass, task.part.firstStep + step) - task.part.origin) + place);
    }
    SYNC_PIPES(S_V);
    sweep_.input.EndConsume();
    if (place >= 0) sweep_.results.Write(element, position, {task.firstOutput, 1, 1, 1}, buffers_);
    return place >= 0;
  }

  // The place of the best element among `hits`, or -1. They are met from the end that wins ties.
  __aicore__ int32_t BestHit(const LocalTensor<int64_t>& elements, const LocalTensor<uint64_t>& hits) const {
    const SearchMode goal = sweep_.goal;
    const uint32_t words = sweep_.pass.rows * kStride / kLanes;
    int32_t bestPlace = -1;
    int64_t best = 0;
    for (uint32_t turn = 0, rivals = 0; turn < words; ++turn) {
      const uint32_t word = goal.last ? words - 1 - turn : turn;
      for (uint64_t bits = hits.GetValue(word) & StridedLanes(kLanes, kStride); bits != 0;) {
        const int64_t bit =
            goal.last ? 63 - AscendC::ScalarCountLeadingZero(bits) : AscendC::ScalarGetSFFValue<1>(bits);
        const auto place = static_cast<int32_t>((word * kLanes + bit) / kStride);
        if (IsExact(bestBits_)) return place;
        if (++rivals > kMostRivals) return -1;
        const int64_t value = SignedOrder<T>(elements.GetValue(place));
        if (bestPlace < 0 || (goal.max ? value > best : value < best)) {
          best = value;
          bestPlace = place;
        }
        bits ^= uint64_t{1} << bit;
      }
    }
    return bestPlace;
  }

  const PassContext& sweep_;
  const Buffers& buffers_;
  ColumnLoader& loader_;
  bool works_;
  int32_t bestBits_ = 0;
};

}  // namespace ascend_reduce::kernel::arg
