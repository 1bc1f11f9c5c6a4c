// Folds of 64-bit keys, held as two planes of signed words. The high words are folded first, as int32. Then every low
// word that does not stand beside a winning high word is struck out, and the low words are folded likewise. So a fold
// takes four passes over one plane, whatever the data.
// Sync: finished on return.
#pragma once

#include "../common/keys/words.h"
#include "../common/tile/reduce_vertical.h"

namespace ascend_reduce::kernel::reduce {

constexpr auto kPerLane = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;

// Stands in for a picker, so that Accumulate brings each lane of a source together with its lane of the result. A
// first walk compares the two; a second one, over the same shape, replaces the source where they differed.
// Compare ignores masks, so operands must be readable to the end of their last repeat.
template <bool kStrikes>
class LowWordMasker {
 public:
  using Lane = int32_t;
  using Tile = Words;
  static constexpr bool kAccumulates = true;
  static constexpr bool kRunsDownAnyPeriod = true;

  // `bits` holds as many bytes as the source.
  __aicore__ explicit LowWordMasker(const Bytes& bits) : bits_(bits) {}

  __aicore__ void Repeats(const Tile& /*dst*/, const Tile& src, const Tile& other, uint32_t lanes, uint32_t repeats,
                          AscendC::BinaryRepeatParams strides) const {
    const Bytes bits = bits_[used_];
    used_ += RoundUp(repeats * kRepeatLanes<Lane> / 8, kBlockBytes);
    // Select writes over its source. Compare packs its bits, and the vendor's documents differ on whether it reads the
    // strides of its destination, so it gets the default ones.
    strides.dstBlkStride = kStrikes ? strides.src0BlkStride : 1;
    strides.dstRepStride = kStrikes ? strides.src0RepStride : kRepeatBlocks;
    if constexpr (kStrikes) {
      AscendC::Select(As<float>(src), bits, As<float>(src), As<float>(other), kPerLane, uint64_t{lanes},
                      static_cast<uint8_t>(repeats), strides);
    } else {
      AscendC::Compare(bits, src, other, AscendC::CMPMODE::EQ, uint64_t{lanes}, static_cast<uint8_t>(repeats), strides);
    }
  }

  // A plane is never longer than one instruction's repeats.
  __aicore__ void Flat(const Tile& dst, const Tile& src, const Tile& other, uint32_t count) const {
    constexpr uint32_t kLanes = kRepeatLanes<Lane>;
    const uint32_t whole = count - count % kLanes;
    if (whole > 0) Repeats(dst, src, other, kLanes, whole / kLanes, {});
    if (whole < count) Repeats(dst, src[whole], other[whole], count - whole, 1, {});
  }

 private:
  Bytes bits_;
  mutable uint32_t used_ = 0;
};

// A tile names its low plane; the high plane of every tile is `planeGap` lanes later. With `kSignAndSize` the keys are
// the bits of doubles, and the direction is Greatest.
template <class D, bool kSignAndSize>
class Int64MinMax {
 public:
  using Lane = int32_t;
  using Direction = D;
  using Tile = Words;
  static constexpr uint32_t kPlanes = 2;
  static constexpr bool kAccumulates = true;

  // `spare` holds a plane of any source, and kWordTemporaries of its result, each rounded up to a repeat.
  __aicore__ Int64MinMax(uint32_t planeGap, const Words& spare) : planeGap_(planeGap), spare_(spare) {}

  __aicore__ uint32_t PlaneGap() const { return planeGap_; }

  // Wraps each group of `src`, whose low words are lost, onto its period of `dst`. If it `meets` them, the values that
  // `dst` holds take part; otherwise a group is at least one period long.
  __aicore__ void ReduceStrided(const Words& dst, const Rows<Lane>& src, const ReduceShape& wrap, bool meets) const {
    const uint32_t count = wrap.groups * wrap.period;
    const uint32_t size = RoundUp(count, kRepeatLanes<Lane>);
    const Job job{wrap, count, meets, spare_[size], spare_[2 * size], spare_[kWordTemporaries * size]};
    const Words high = dst[planeGap_];
    const Words earlier = spare_;
    if (meets) Move(earlier, high, count);
    FoldHighs(job, high, src.From(planeGap_));
    if (meets) Strike(job, high, {earlier, wrap.period}, {dst, wrap.period}, {1, count, count});
    Strike(job, high, src.From(planeGap_), src, wrap);
    FoldLows(job, dst, src);
  }

 private:
  struct Job {
    ReduceShape wrap;
    uint32_t count;  // of results
    bool meets;
    Words worst;  // for each result, a low word that beats no other
    Words least;
    Words room;
  };

  __aicore__ static void Move(const Words& dst, const Words& src, uint32_t count) {
    AscendC::Adds(dst, src, 0, static_cast<int32_t>(count));
    AscendC::PipeBarrier<PIPE_V>();
  }

  template <class Way>
  __aicore__ static void FoldPlane(const Job& job, const Words& dst, const Rows<Lane>& src) {
    const LanePicker<Lane, Way> picker;
    if (job.meets) return Accumulate(picker, {dst, job.wrap.period}, src, job.wrap);
    kernel::ReduceStrided(picker, {dst, job.wrap.period}, src, job.wrap, job.room);
  }

  // Among negative doubles the best has the least bits, so their planes are folded both ways.
  __aicore__ static void FoldBothWays(const Job& job, const Words& dst, const Rows<Lane>& src) {
    if (job.meets) Move(job.least, dst, job.count);
    FoldPlane<Greatest>(job, dst, src);
    FoldPlane<Least>(job, job.least, src);
  }

  // Replaces `dst` by `job.least` where `signs` is not 0.
  __aicore__ static void TakeLeast(const Job& job, const Words& dst, const Words& signs, int32_t zero) {
    const Bytes bits = As<uint8_t>(job.room);
    AscendC::CompareScalar(bits, signs, zero, AscendC::CMPMODE::EQ, RoundUp(job.count, kRepeatLanes<Lane>));
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Select(As<float>(dst), bits, As<float>(dst), As<float>(job.least), kPerLane, job.count);
  }

  __aicore__ static void FoldHighs(const Job& job, const Words& dst, const Rows<Lane>& src) {
    const auto count = static_cast<int32_t>(job.count);
    if constexpr (kSignAndSize) {
      FoldBothWays(job, dst, src);
      AscendC::ShiftRight(job.worst, dst, 31, count);
      AscendC::PipeBarrier<PIPE_V>();
      TakeLeast(job, dst, job.worst, 0);
      FlipTopBit(job.worst, job.worst, job.count);
      AscendC::PipeBarrier<PIPE_V>();
    } else {
      AscendC::Duplicate(job.worst, Lane{LaneTraits<Lane>::kWorst<Direction>}, count);
      FoldPlane<Direction>(job, dst, src);
    }
  }

  __aicore__ static void FoldLows(const Job& job, const Words& dst, const Rows<Lane>& src) {
    if constexpr (kSignAndSize) {
      FoldBothWays(job, dst, src);
      TakeLeast(job, dst, job.worst, INT32_MIN);
      AscendC::PipeBarrier<PIPE_V>();
    } else {
      FoldPlane<Direction>(job, dst, src);
    }
  }

  __aicore__ static void Strike(const Job& job, const Words& best, const Rows<Lane>& highs, const Rows<Lane>& lows,
                                const ReduceShape& wrap) {
    Accumulate(LowWordMasker<false>(As<uint8_t>(job.room)), {best, wrap.period}, highs, wrap);
    Accumulate(LowWordMasker<true>(As<uint8_t>(job.room)), {job.worst, wrap.period}, lows, wrap);
  }

  uint32_t planeGap_;
  Words spare_;
};

}  // namespace ascend_reduce::kernel::reduce
