// Pickers keep the better of two operands, lane by lane. They are all that the folds of fold.h know of a type.
//
// In both, `dst` is one of the sources or overlaps neither, and its other lanes keep their values.
// Sync: the caller puts a barrier between a pick and whatever depends on it.
#pragma once

#include "order.h"

namespace ascend_reduce::kernel {

// For the four types that the vector unit compares.
template <class L, class D>
struct LanePicker {
  using Lane = L;
  using Direction = D;
  using Tile = LocalTensor<Lane>;
  static constexpr uint32_t kPlanes = 1;
  // Whether one instruction may take many repeats into one, with dst = b and a repeat stride of 0.
  static constexpr bool kAccumulates = LaneTraits<Lane>::kIsFloat || sizeof(Lane) == 4;

  __aicore__ static uint32_t MaxRepeats() { return kMaxRepeats; }
  __aicore__ static uint32_t PlaneGap() { return 0; }

  __aicore__ static void Repeats(const Tile& dst, const Tile& a, const Tile& b, uint32_t lanes, uint32_t repeats,
                                 const AscendC::BinaryRepeatParams& strides) {
    Direction::Better(dst, a, b, uint64_t{lanes}, static_cast<uint8_t>(repeats), strides);
  }

  __aicore__ static void Flat(const Tile& dst, const Tile& a, const Tile& b, uint32_t count) {
    Direction::Better(dst, a, b, static_cast<int32_t>(count));
  }
};

// For 64-bit keys held as two planes of signed words. A tile names its low plane; the high plane of every tile is
// `planeGap` lanes later. Compare ignores masks, so sources must be readable to the end of their last repeat.
template <class D>
class WordPicker {
 public:
  using Lane = int32_t;
  using Direction = D;
  using Tile = LocalTensor<Lane>;
  static constexpr uint32_t kPlanes = 2;
  static constexpr bool kAccumulates = false;  // it can, for whole repeats, but in many instructions

  // `spare` holds `spareBytes`, at least three repeats. The more, the fewer instructions.
  __aicore__ WordPicker(uint32_t planeGap, const Tile& spare, uint32_t spareBytes)
      : planeGap_(planeGap),
        maxRepeats_(Smaller((spareBytes - 2 * kBlockBytes) / (2 * (kRepeatBytes + kMaskBytes)), kMaxRepeats)),
        first_(spare),
        second_(spare[maxRepeats_ * kLanes]),
        aLeads_(As<uint8_t>(second_[maxRepeats_ * kLanes])),
        bLeads_(aLeads_[RoundUp(maxRepeats_ * kMaskBytes, kBlockBytes)]) {}

  __aicore__ uint32_t MaxRepeats() const { return maxRepeats_; }
  __aicore__ uint32_t PlaneGap() const { return planeGap_; }

  // The high word is the better high word. Each side then offers its own low word if it holds that high word, and
  // else the other's, so the better offer is right both for a tie and for a clear lead.
  __aicore__ void Repeats(const Tile& dst, const Tile& a, const Tile& b, uint32_t lanes, uint32_t repeats,
                          const AscendC::BinaryRepeatParams& strides) const {
    if (strides.dstRepStride == 0 && repeats > 1) return RunDown(dst, a, repeats, strides.src0RepStride);
    const uint64_t mask = lanes;
    const auto count = static_cast<uint8_t>(repeats);
    const uint8_t aBlock = strides.src0BlkStride;
    const uint8_t aRepeat = strides.src0RepStride;
    const uint8_t bBlock = strides.src1BlkStride;
    const uint8_t bRepeat = strides.src1RepStride;
    const Params fromAB{1, aBlock, bBlock, kNext, aRepeat, bRepeat};

    Direction::Better(first_, a[planeGap_], b[planeGap_], mask, count, fromAB);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Compare(aLeads_, first_, a[planeGap_], kEqual, mask, count, Params{1, 1, aBlock, kNext, kNext, aRepeat});
    AscendC::Compare(bLeads_, first_, b[planeGap_], kEqual, mask, count, Params{1, 1, bBlock, kNext, kNext, bRepeat});
    AscendC::PipeBarrier<PIPE_V>();
    Direction::Better(dst[planeGap_], a[planeGap_], b[planeGap_], mask, count, strides);
    AscendC::Select(As<float>(first_), aLeads_, As<float>(a), As<float>(b), kPerLane, mask, count, fromAB);
    AscendC::Select(As<float>(second_), bLeads_, As<float>(b), As<float>(a), kPerLane, mask, count,
                    Params{1, bBlock, aBlock, kNext, bRepeat, aRepeat});
    AscendC::PipeBarrier<PIPE_V>();
    Direction::Better(dst, first_, second_, mask, count,
                      Params{strides.dstBlkStride, 1, 1, strides.dstRepStride, kNext, kNext});
    AscendC::PipeBarrier<PIPE_V>();  // the next pick reuses the spare room
  }

  __aicore__ void Flat(const Tile& dst, const Tile& a, const Tile& b, uint32_t count) const {
    for (uint32_t done = 0; done < count;) {
      const uint32_t lanes = Smaller(count - done, kLanes);
      const uint32_t repeats = Smaller((count - done) / lanes, maxRepeats_);
      Repeats(dst[done], a[done], b[done], lanes, repeats, AscendC::BinaryRepeatParams());
      done += repeats * lanes;
    }
  }

 private:
  using Params = AscendC::BinaryRepeatParams;
  static constexpr auto kEqual = AscendC::CMPMODE::EQ;
  static constexpr auto kPerLane = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
  static constexpr uint8_t kNext = kRepeatBlocks;
  static constexpr uint32_t kLanes = kRepeatLanes<Lane>;
  static constexpr uint32_t kMaskBytes = kLanes / 8;

  // Takes whole repeats, `stride` blocks apart, into the one repeat `best`: first the high words, and then the low
  // words that stand beside the winning high word.
  __aicore__ void RunDown(const Tile& best, const Tile& src, uint8_t repeats, uint8_t stride) const {
    constexpr uint64_t kAll = kLanes;
    const Tile high = second_;
    const Tile worst = second_[kLanes];
    const Params down{1, 1, 1, kNext, stride, 0};
    AscendC::Duplicate(worst, Lane{LaneTraits<Lane>::kWorst<Direction>}, kLanes);
    AscendC::Adds(high, best[planeGap_], 0, kLanes);
    AscendC::PipeBarrier<PIPE_V>();
    Direction::Better(high, src[planeGap_], high, kAll, repeats, Params{1, 1, 1, 0, stride, 0});
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Compare(aLeads_, src[planeGap_], high, kEqual, kAll, repeats, down);
    AscendC::Compare(bLeads_, best[planeGap_], high, kEqual, kLanes);
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Adds(best[planeGap_], high, 0, kLanes);
    AscendC::Select(As<float>(first_), aLeads_, As<float>(src), As<float>(worst), kPerLane, kAll, repeats, down);
    AscendC::Select(As<float>(best), bLeads_, As<float>(best), As<float>(worst), kPerLane, kLanes);
    AscendC::PipeBarrier<PIPE_V>();
    Direction::Better(best, first_, best, kAll, repeats, Params{1, 1, 1, 0, kNext, 0});
  }

  uint32_t planeGap_;
  uint32_t maxRepeats_;
  Tile first_;
  Tile second_;
  Bytes aLeads_;
  Bytes bLeads_;
};

}  // namespace ascend_reduce::kernel
