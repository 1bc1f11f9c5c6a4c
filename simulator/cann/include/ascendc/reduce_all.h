// ReduceMax, ReduceMin and ReduceSum over a whole tensor. On the device too they are routines of several instructions
// that stall the scalar pipe. They use no more of `work` than CANN's documents ask for.
#pragma once

#include "ascendc/reduce.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/utility.h"

namespace AscendC {
namespace detail {

template <class T>
class WholeTensorReduction {
 public:
  static constexpr uint32_t kPerBlock = ascend_sim::kBlockBytes / sizeof(T);
  static constexpr uint32_t kPerRepeat = ascend_sim::kRepeatBytes / sizeof(T);

  // `repeats` under `mask`, and then one more under `tailMask` if `hasTail`.
  struct Source {
    LocalTensor<T> tensor;
    LaneMask mask;
    uint32_t repeats;
    uint32_t stride = 8;
    bool hasTail = false;
    LaneMask tailMask = 0;
  };

  WholeTensorReduction(Op op, bool wantsIndex, Site site) : op_(op), wantsIndex_(wantsIndex), site_(site) {}

  Source Repeats(const LocalTensor<T>& tensor, LaneMask mask, Field<uint32_t> repeats, Field<uint32_t> stride) const {
    if (Fitting("the repeat count", repeats, op_, site_) > 1) Fitting("srcRepStride", stride, op_, site_);
    return {tensor, mask, repeats, stride};
  }

  void Extreme(const LocalTensor<T>& dst, const Source& source, const LocalTensor<T>& work, uint32_t tail = 0) const {
    if (source.repeats == 0) return;
    if (source.repeats == 1 && tail == 0) {
      return EachRepeat(dst, source, wantsIndex_ ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE);
    }
    Winner best = Find(source, work);
    if (tail != 0) {
      Order<HardEvent::S_V>(site_);
      const Winner last = Find({source.tensor[source.repeats * kPerRepeat], tail, 1}, work);
      if (Beats(last.value, best.value)) best = {last.value, last.index + (source.repeats * kPerRepeat)};
    }
    dst.SetValue(0, best.value, site_);
    if (wantsIndex_) dst.template ReinterpretCast<Index>().SetValue(1, best.index, site_);
    Publish();
  }

  void Sum(const LocalTensor<T>& dst, Source source, const LocalTensor<T>& work) const {
    if (source.repeats == 0) return;
    for (uint32_t sums = source.repeats; sums > 1; sums = DivCeil(sums, kPerRepeat)) {
      EachRepeat(work, source, ReduceOrder::ORDER_ONLY_VALUE);
      PipeBarrier<PIPE_V>(site_);
      source = {work, kPerRepeat, sums / kPerRepeat, 8, sums % kPerRepeat != 0, sums % kPerRepeat};
    }
    EachRepeat(dst, source, ReduceOrder::ORDER_ONLY_VALUE);
    Order<HardEvent::V_S>(site_);
    Publish();
  }

  // Later vector work and outbound copies come after what the scalar pipe has done.
  void Publish() const {
    Order<HardEvent::S_V>(site_);
    Order<HardEvent::S_MTE3>(site_);
  }

 private:
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  struct Winner {
    T value;
    uint32_t index;
  };

  bool Beats(float value, float best) const {
    return !__builtin_isnan(best) &&
           (__builtin_isnan(value) || (op_ == Op::kWholeReduceMax ? value > best : value < best));
  }

  void EachRepeat(const LocalTensor<T>& dst, const Source& source, ReduceOrder order) const {
    const auto reduce = [&](uint32_t first, uint32_t repeats, const LaneMask& mask) {
      if (first != 0) PipeBarrier<PIPE_V>(site_);  // dst may be the source
      Reduce(op_, dst[first * (order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : 2)],
             source.tensor[first * source.stride * kPerBlock], mask.Over(repeats, true), 1, 1, source.stride, order,
             site_);
    };
    for (uint32_t done = 0; done < source.repeats; done += MAX_REPEAT_TIMES) {
      reduce(done, Std::min(source.repeats - done, MAX_REPEAT_TIMES), source.mask);
    }
    if (source.hasTail) reduce(source.repeats, 1, source.tailMask);
  }

  // The search has several levels. Each level stores a value and a lane for every repeat, and the next level searches
  // those values. The position of the best value is then traced back through the levels, so they must not overwrite
  // each other.
  Winner Find(const Source& source, const LocalTensor<T>& work) const {
    EachRepeat(work, source, ReduceOrder::ORDER_VALUE_INDEX);
    const uint32_t pairs = source.repeats + (source.hasTail ? 1 : 0);
    Winner winner{};
    if (pairs == 1) {
      Order<HardEvent::V_S>(site_);
      winner.value = work.GetValue(0, site_);
    } else {
      PipeBarrier<PIPE_V>(site_);
      const uint32_t left = 2 * pairs % kPerRepeat;
      winner = Find({work, EvenLanes(kPerRepeat), 2 * pairs / kPerRepeat, 8, left != 0, EvenLanes(left)},
                    work[wantsIndex_ ? AlignUp(2 * pairs, kPerBlock) : 0]);
    }
    if (!wantsIndex_) return winner;
    const uint32_t lane = work.template ReinterpretCast<Index>().GetValue(winner.index + 1, site_);
    return {winner.value, (winner.index / 2 * source.stride * kPerBlock) + lane};
  }

  static LaneMask EvenLanes(uint32_t lanes) {
    uint64_t bits[2] = {};
    for (uint32_t lane = 0; lane < lanes; lane += 2) bits[lane / 64] |= uint64_t{1} << (lane % 64);
    return bits;
  }

  Op op_;
  bool wantsIndex_;
  Site site_;
};

}  // namespace detail

#define ASCEND_SIM_EXTREME(name)                                                                                  \
  template <class T>                                                                                              \
  void Reduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,             \
                    detail::LaneMask mask, detail::Field<uint32_t> repeats, detail::Field<uint32_t> srcRepStride, \
                    bool calIndex = false, ASCEND_SIM_SITE) {                                                     \
    const detail::WholeTensorReduction<T> reduction(detail::Op::kWholeReduce##name, calIndex, site);              \
    reduction.Extreme(dst, reduction.Repeats(src, mask, repeats, srcRepStride), work);                            \
  }                                                                                                               \
  template <class T>                                                                                              \
  void Reduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,             \
                    detail::Field<uint32_t> count, bool calIndex = false, ASCEND_SIM_SITE) {                      \
    if (detail::Fitting("the count", count, detail::Op::kWholeReduce##name, site) == 0) return;                   \
    const uint32_t lanes = Std::min<uint32_t>(count, ascend_sim::kRepeatBytes / sizeof(T));                       \
    detail::WholeTensorReduction<T>(detail::Op::kWholeReduce##name, calIndex, site)                               \
        .Extreme(dst, {src, lanes, count / lanes}, work, count % lanes);                                          \
  }
ASCEND_SIM_EXTREME(Max)
ASCEND_SIM_EXTREME(Min)
#undef ASCEND_SIM_EXTREME

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, detail::LaneMask mask,
               detail::Field<uint32_t> repeats, detail::Field<uint32_t> srcRepStride, ASCEND_SIM_SITE) {
  const detail::WholeTensorReduction<T> reduction(detail::Op::kWholeReduceSum, false, site);
  reduction.Sum(dst, reduction.Repeats(src, mask, repeats, srcRepStride), work);
}

// This form adds the repeats' sums up in a register, in order, and needs no `work`.
template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& /*work*/, int64_t count,
               ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(ReduceSum, T, ASCEND_SIM_FLOATS);
  const detail::Extent extent = isSetMask ? detail::Count(count) : detail::LaneMask(0).Over(1, false);
  ascend_sim::Accumulate(detail::Unary(detail::Op::kAccumulate, dst, src, 0, extent, {}, site));
  detail::Order<HardEvent::V_S>(site);
  detail::WholeTensorReduction<T>(detail::Op::kAccumulate, false, site).Publish();
}

// The result of the last ReduceSum by count.
template <class T>
T GetReduceRepeatSumSpr(ASCEND_SIM_SITE) {
  return ascend_sim::FromBits<T>(ascend_sim::Accumulated(site));
}
template <class T>
T GetAccVal(ASCEND_SIM_SITE) {
  return GetReduceRepeatSumSpr<T>(site);
}

}  // namespace AscendC
