// Collects the elements of a band, which are called *candidates*. Only their values are kept, in no useful order.
//
// GatherMask is slow, and most blocks of a row have no candidate. So whole blocks are collected first, and GatherMask
// then sees only those. If the candidates do not fit the list, it keeps every second, every fourth and so on. The list
// is then a sample of the band.
#pragma once

#include "../common/tile/gather.h"
#include "../common/tile/index_math.h"
#include "cut.h"

namespace ascend_reduce::kernel::top_p {

// Values in the unified buffer. Some may be padding.
struct List {
  Floats values;
  uint32_t size;
};

// Writes every second value of a list to `dst`, and returns their number. Sync: a barrier follows.
__aicore__ inline uint32_t Halve(const Floats& dst, const Floats& src, uint32_t count) {
  const uint32_t kept = CeilDiv(count, 2U);
  GatherEverySecond(dst, src, Parity::kEven, kept);
  PipeBarrier<PIPE_V>();
  return kept;
}

// For each scan: call Start, then AddBlocks for each chunk, and then Finish.
class Collector {
 public:
  // Sync: no barrier follows.
  __aicore__ Collector(TPipe& pipe, const CollectorTiling& tiling)
      : tiling_(tiling),
        list_{Allocate<float>(pipe, tiling.list), 0},
        blocks_(Allocate<float>(pipe, tiling.blocks)),
        offsets_(Allocate<half>(pipe, tiling.offsets)) {
    const uint32_t count = tiling.offsets.bytes / sizeof(half);
    const LocalTensor<int16_t> numbers = As<int16_t>(list_.values);
    Iota(numbers, count);
    Cast(offsets_, numbers, RoundMode::CAST_NONE, count);
    PipeBarrier<PIPE_V>();
    Muls(offsets_, offsets_, static_cast<half>(int32_t{kBlockBytes}), count);
  }

  __aicore__ void Start(const Band& band) {
    band_ = band;
    list_.size = 0;
    found_ = 0;
    halvings_ = 0;
  }

  // `hits` has one bit for each of `count` blocks of `lanes`, which is set if the block has a candidate.
  // Sync: the scalar pipe waits for the number of hits.
  __aicore__ void AddBlocks(const Floats& lanes, const Bytes& hits, uint32_t count, Scratch scratch) {
    const Ints offsets = scratch.Take<int32_t>(count);
    const LocalTensor<half> packed = scratch.Take<half>(count);
    const uint32_t blocks = PackMarked(As<uint16_t>(packed), As<uint16_t>(offsets_), hits, count);
    if (blocks == 0) return;
    Cast(offsets, packed, RoundMode::CAST_RINT, blocks);
    // Gatherb reads eight offsets at a time. The lanes of the two instructions differ, so no barrier stands between.
    FillLanes({offsets, 0}, 1, blocks, RoundUp(blocks, kRepeatBlocks), 0);
    PipeBarrier<PIPE_V>();
    for (uint32_t done = 0; done < blocks;) {
      const uint32_t room = RoundDown(tiling_.HalfCapacity() / kBlockWords - blockCount_, kRepeatBlocks);
      const uint32_t taken = ScalarMin(blocks - done, room);
      Gatherb(As<uint32_t>(blocks_[blockCount_ * kBlockWords]), As<uint32_t>(lanes), As<uint32_t>(offsets[done]),
              CeilDiv(taken, kRepeatBlocks), GatherRepeatParams(1, kRepeatBlocks));
      PipeBarrier<PIPE_V>();
      blockCount_ += taken;
      done += taken;
      if (room - taken < kRepeatBlocks) Finish(scratch);
    }
  }

  // Moves the candidates of the collected blocks to the list.
  __aicore__ void Finish(Scratch scratch) {
    const uint32_t lanes = blockCount_ * kBlockWords;
    if (lanes == 0) return;
    blockCount_ = 0;
    const Floats packed = scratch.Take<float>(tiling_.HalfCapacity());
    const Bytes inBand = scratch.TakeMask(lanes);
    const Bytes belowHigh = scratch.TakeMask(lanes);
    MarkAbove(inBand, blocks_, band_.low, lanes);
    MarkBelow(belowHigh, blocks_, band_.high, lanes);
    PipeBarrier<PIPE_V>();
    AndMask(inBand, belowHigh, lanes);
    const uint32_t count = PackMarked(As<uint32_t>(packed), As<uint32_t>(blocks_), inBand, lanes);
    found_ += count;
    if (count > 0) Append(packed, blocks_, count);
  }

  __aicore__ List& GetList() { return list_; }
  __aicore__ int64_t Found() const { return found_; }
  __aicore__ bool HasAll() const { return halvings_ == 0; }

 private:
  template <class Bits>
  __aicore__ static uint32_t PackMarked(const LocalTensor<Bits>& dst, const LocalTensor<Bits>& src, const Bytes& mask,
                                        uint32_t count) {
    uint64_t kept = 0;
    GatherMask(dst, src, As<Bits>(mask), true, count, GatherMaskParams(1, 1, 0, 0), kept);
    SYNC_PIPES(V_S);
    return static_cast<uint32_t>(kept);
  }

  // `values` and `spare` each hold half of the capacity.
  __aicore__ void Append(Floats values, Floats spare, uint32_t count) {
    for (uint32_t halved = 0;; ++halved) {
      if (halved == halvings_) {
        if (list_.size + count <= tiling_.capacity) break;
        const uint32_t kept = Halve(spare, list_.values, list_.size);
        list_.size = 0;
        Put(spare, kept);
        ++halvings_;
      }
      count = Halve(spare, values, count);
      const Floats halves = spare;
      spare = values;
      values = halves;
    }
    Put(values, count);
  }

  __aicore__ void Put(const Floats& values, uint32_t count) {
    CopyLanes(list_.values[list_.size], values, count);
    PipeBarrier<PIPE_V>();
    list_.size = PadTo(kBlockWords, list_.values, list_.size + count);
  }

  const CollectorTiling& tiling_;
  List list_;
  Floats blocks_;
  // GatherMask is twice as fast for 16 bits, and a half holds the offset of every block of a chunk exactly.
  LocalTensor<half> offsets_;
  Band band_{};
  uint32_t blockCount_ = 0;
  uint32_t halvings_ = 0;
  int64_t found_ = 0;
};

}  // namespace ascend_reduce::kernel::top_p
