// ReduceMax, ReduceMin and ReduceSum over a whole tensor. As on a device, they are routines of several instructions
// that stall the scalar pipe. They leave the same values in `work` and in the mask register as the vendor's library
// does.
#pragma once

#include "ascendc/reduce.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/utility.h"

namespace AscendC {
namespace detail {

// Orders later vector work and outbound copies after what the scalar pipe has done.
inline void Publish(Site site) {
  Order<HardEvent::S_V>(site);
  Order<HardEvent::S_MTE3>(site);
}

// A reduction has several levels. Each level writes one result for every repeat of the level before, until only one is
// left. The result of a search is a pair: the best value, and its lane.
template <class T>
class WholeTensorReduction {
 public:
  static constexpr uint32_t kPerBlock = ascend_sim::kBlockBytes / sizeof(T);
  static constexpr uint32_t kPerRepeat = ascend_sim::kRepeatBytes / sizeof(T);

  struct Source {
    LocalTensor<T> tensor;
    LaneMask mask;
    uint32_t repeats;
    uint32_t stride = 8;
  };

  WholeTensorReduction(Op op, const LocalTensor<T>& dst, const LocalTensor<T>& work, bool wantsIndex, Site site)
      : op_(op), dst_(dst), work_(work), wantsIndex_(wantsIndex), site_(site) {}

  void ByMask(const LocalTensor<T>& src, LaneMask mask, Field<uint32_t> repeats, Field<uint32_t> stride) const {
    if (Fitting("the repeat count", repeats, op_, site_) > 1) Fitting("srcRepStride", stride, op_, site_);
    const Extent extent = mask.Over(repeats, true);
    if ((extent.low | extent.high) == 0) return;
    if (extent.repeats != 0) return Run({src, mask, repeats, stride});
    WarnOfCall(op_, "a reduction of a whole tensor has no repeats",
               "the documents say that it does nothing, but the vendor's library writes an arbitrary value to dst.",
               site_);
  }

  // The whole repeats and the rest are searched separately. A third search then chooses between their two winners.
  void ByCount(const LocalTensor<T>& src, Field<uint32_t> given) const {
    const auto count = static_cast<uint32_t>(Fitting("the count", given, op_, site_));
    const uint32_t whole = count / kPerRepeat * kPerRepeat;
    if (whole == 0) return ByMask(src, count, 1, 8);
    Run({src, kPerRepeat, count / kPerRepeat});
    if (whole == count) return;
    const Winner first = ReadResult();
    AssumeVectorOrder(ascend_sim::Pipe::kS, site_);
    Run({src[whole], count - whole, 1});
    const Winner last = ReadResult();
    work_.SetValue(0, first.value, site_);
    work_.SetValue(1, last.value, site_);
    Order<HardEvent::S_V>(site_);
    Run({work_, 2, 1});
    if (!wantsIndex_) return;
    Order<HardEvent::V_S>(site_);
    WriteIndex(LaneIn(dst_) == 0 ? first.index : whole + last.index);
  }

 private:
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  struct Winner {
    T value;
    uint32_t index;
  };

  bool Sums() const { return op_ == Op::kWholeReduceSum; }

  void Run(const Source& source) const {
    RequireNormalMode(op_, site_);
    if (source.repeats == 1 && wantsIndex_) return EachRepeat(dst_, source);
    EachRepeat(work_, source);
    if (source.repeats == 1) return CopyResult();
    PipeBarrier<PIPE_V>(site_);
    if (Sums()) return AddSums(source.repeats);
    if (wantsIndex_) return FindWithIndex(source);
    uint32_t pairs = source.repeats;
    do {
      pairs = NextLevel(work_, work_, pairs);
      PipeBarrier<PIPE_V>(site_);
    } while (2 * pairs > kPerRepeat);
    NextLevel(work_, work_, pairs);
    CopyResult();
  }

  void AddSums(uint32_t sums) const {
    SetMaskCount(site_);
    SetVectorMask<T, MaskMode::COUNTER>(sums, site_);
    Issue(work_, work_, UnderCurrentMask(1), 8);
    SetMaskNorm(site_);
    PipeBarrier<PIPE_V>(site_);
    if (sums <= kPerRepeat) return CopyResult();
    EachRepeat(dst_, {work_, DivCeil(sums, kPerRepeat), 1});
  }

  // The position of the best value is traced back through the levels, so they must not overwrite each other.
  void FindWithIndex(const Source& source) const {
    constexpr uint32_t kMaxLevels = 3;
    if (source.repeats > kPerRepeat * kPerRepeat / 4) {
      RefuseCall(op_, "with an index, this reduction has too many repeats",
                 "the vendor's library then searches parts of its work tensor that it has not written; use at most "
                 "1024 repeats of float or 4096 of half.",
                 site_);
    }
    LocalTensor<T> levels[kMaxLevels] = {work_};
    uint32_t last = 0;
    for (uint32_t pairs = source.repeats; pairs > 1; ++last) {
      levels[last + 1] = levels[last][AlignUp(2 * pairs, kPerBlock)];
      pairs = NextLevel(levels[last + 1], levels[last], pairs);
      if (last == 0) PipeBarrier<PIPE_V>(site_);
    }
    Order<HardEvent::V_S>(site_);
    const T value = levels[last].GetValue(0, site_);
    // A search gives a wrong lane for NaN, which cannot be traced back.
    const uint32_t index =
        __builtin_isnan(static_cast<float>(value)) ? LaneIn(levels[last]) : Trace(levels, last, source);
    dst_.SetValue(0, value, site_);
    WriteIndex(index);
  }

  uint32_t Trace(const LocalTensor<T>* levels, uint32_t last, const Source& source) const {
    uint32_t at = 0;  // the winner's position in a level, and in the end in the source
    for (uint32_t level = last + 1; level-- > 0;)
      at = (at / 2 * (level == 0 ? source.stride * kPerBlock : kPerRepeat)) + LaneIn(levels[level][at]);
    return at;
  }

  // Searches the values of `pairs` pairs, and returns the number of pairs that this gives.
  uint32_t NextLevel(const LocalTensor<T>& to, const LocalTensor<T>& from, uint32_t pairs) const {
    const uint32_t repeats = 2 * pairs / kPerRepeat;
    const uint32_t left = 2 * pairs % kPerRepeat;
    EachRepeat(to, {from, EvenLanes(kPerRepeat), repeats});
    if (left == 0) return repeats;
    if (repeats != 0) AssumeVectorOrder(ascend_sim::Pipe::kV, site_);  // `to` may be `from`.
    EachRepeat(to[2 * repeats], {from[repeats * kPerRepeat], EvenLanes(left), 1});
    return repeats + 1;
  }

  void EachRepeat(const LocalTensor<T>& to, const Source& source) const {
    for (uint32_t done = 0; done < source.repeats; done += MAX_REPEAT_TIMES) {
      if (done != 0) AssumeVectorOrder(ascend_sim::Pipe::kV, site_);  // `to` may be the source.
      Issue(to[Sums() ? done : 2 * done], source.tensor[done * source.stride * kPerBlock],
            source.mask.Over(Std::min(source.repeats - done, MAX_REPEAT_TIMES), true), source.stride);
    }
  }

  void Issue(const LocalTensor<T>& to, const LocalTensor<T>& from, const Extent& extent, uint32_t stride) const {
    Reduce(op_, to, from, extent, 1, 1, stride, ReduceOrder::ORDER_VALUE_INDEX, site_);
  }

  static LaneMask EvenLanes(uint32_t lanes) {
    uint64_t bits[2] = {};
    for (uint32_t lane = 0; lane < lanes; lane += 2) bits[lane / 64] |= uint64_t{1} << (lane % 64);
    return bits;
  }

  uint32_t LaneIn(const LocalTensor<T>& pair) const {
    return pair.template ReinterpretCast<Index>().GetValue(1, site_);
  }

  Winner ReadResult() const {
    Order<HardEvent::V_S>(site_);
    return {dst_.GetValue(0, site_), wantsIndex_ ? LaneIn(dst_) : 0};
  }

  void CopyResult() const {
    Order<HardEvent::V_S>(site_);
    dst_.SetValue(0, work_.GetValue(0, site_), site_);
    Publish(site_);
  }

  void WriteIndex(uint32_t index) const {
    dst_.template ReinterpretCast<Index>().SetValue(1, index, site_);
    Publish(site_);
  }

  Op op_;
  LocalTensor<T> dst_;
  LocalTensor<T> work_;
  bool wantsIndex_;
  Site site_;
};

}  // namespace detail

#define ASCEND_SIM_EXTREME(name)                                                                                    \
  template <class T>                                                                                                \
  void Reduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,               \
                    detail::LaneMask mask, detail::Field<uint32_t> repeats, detail::Field<uint32_t> srcRepStride,   \
                    bool calIndex = false, ASCEND_SIM_SITE) {                                                       \
    detail::WholeTensorReduction<T>(detail::Op::kWholeReduce##name, dst, work, calIndex, site)                      \
        .ByMask(src, mask, repeats, srcRepStride);                                                                  \
  }                                                                                                                 \
  template <class T>                                                                                                \
  void Reduce##name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work,               \
                    detail::Field<uint32_t> count, bool calIndex = false, ASCEND_SIM_SITE) {                        \
    detail::WholeTensorReduction<T>(detail::Op::kWholeReduce##name, dst, work, calIndex, site).ByCount(src, count); \
  }
ASCEND_SIM_EXTREME(Max)
ASCEND_SIM_EXTREME(Min)
#undef ASCEND_SIM_EXTREME

template <class T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& work, detail::LaneMask mask,
               detail::Field<uint32_t> repeats, detail::Field<uint32_t> srcRepStride, ASCEND_SIM_SITE) {
  detail::WholeTensorReduction<T>(detail::Op::kWholeReduceSum, dst, work, false, site)
      .ByMask(src, mask, repeats, srcRepStride);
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

// This form adds the repeats' sums up in a register, in order, and needs no `work`.
template <class T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& /*work*/, int64_t count,
               ASCEND_SIM_SITE) {
  ASCEND_SIM_TYPE_SET(ReduceSum, T, ASCEND_SIM_FLOATS);
  if (count == 0) return;
  const detail::Extent extent = isSetMask ? detail::Count(count) : detail::UnderCurrentMask(1);
  ascend_sim::Accumulate(detail::Unary(detail::Op::kAccumulate, dst, src, 0, extent, {}, site));
  detail::Order<HardEvent::V_S>(site);
  dst.SetValue(0, GetAccVal<T>(site), site);
  detail::Publish(site);
}

// The best value in all repeats of the last WholeReduceMax or WholeReduceMin. The bits of `index` are an integer.
template <class T>
void GetReduceRepeatMaxMinSpr(T& value, T& index, ASCEND_SIM_SITE) {
  static_cast<void>(ascend_sim::kTracksExtremes<T>);
  const uint64_t bits = ascend_sim::Extreme(site);
  value = ascend_sim::FromBits<T>(bits);
  index = ascend_sim::FromBits<T>(bits >> 32);
}
template <class T>
void GetReduceMaxMinCount(T& value, T& index, ASCEND_SIM_SITE) {
  GetReduceRepeatMaxMinSpr(value, index, site);
}

}  // namespace AscendC
