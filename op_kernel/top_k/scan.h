// The first pass for rows that are much longer than k. The head of a segment gives its best k so far. Of the rest, only
// elements that may beat the k-th join them in a pool, and whenever that is full it is cut back to k.
//
// Ties: the pool is the best so far, in order, and then newcomers by position. So equal keys stay in order of position.
#pragma once

#include "../common/cores.h"
#include "../common/stream.h"
#include "ranker.h"
#include "results.h"

namespace ascend_reduce::kernel::top_k {

class ScanPass {
 public:
  __aicore__ ScanPass(TPipe& pipe, const Job& job, const Source& source, const Sink& sink, const TopKSelectPass& pass)
      : job_(job),
        pass_(pass),
        data_(source.data),
        bytes_(job.format.HeldBytes()),
        tasks_(CoreShare(source.outer * job.Runs(), pass.cores)),
        stream_(pipe, pass.buffers.input),
        held_(AllocateIfAny(pipe, pass.buffers.elements)),
        ranker_(pipe, job.format, job.getMax, pass.buffers),
        results_(pipe, job, sink, pass.buffers),
        pool_(Allocate(pipe, pass.buffers.extra[0])),
        positions_(As<int32_t>(Allocate(pipe, pass.buffers.extra[1]))),
        groups_(As<int32_t>(Allocate(pipe, pass.buffers.extra[2]))),
        hits_(As<int32_t>(Allocate(pipe, pass.buffers.extra[3]))) {}

  __aicore__ void Run() {
    Piece piece = Head(tasks_.begin);
    Load(piece);
    while (piece.task < tasks_.end) {
      const Piece next = After(piece);
      Load(next);
      const Bytes elements = Hold(job_.format, held_, stream_.BeginUse(), piece.length);
      if (piece.start == 0) {
        Start(elements, piece);
      } else {
        Scan(elements, piece);
      }
      stream_.EndUse();
      if (next.task != piece.task) Finish(piece.task);
      piece = next;
    }
    results_.Close();
    stream_.Close();
  }

 private:
  // One tile of a task's segment.
  struct Piece {
    uint64_t task;
    uint32_t start;
    uint32_t length;
  };

  __aicore__ uint32_t LengthOf(uint64_t task) const {
    return static_cast<uint32_t>(job_.SegmentLength(task % job_.Runs()));
  }

  // The head takes the odd elements, so that no other tile needs padding.
  __aicore__ Piece Head(uint64_t task) const {
    const uint32_t length = LengthOf(task);
    return {task, 0, length <= pass_.head ? length : length - RoundUp(length - pass_.head, kScanGranule)};
  }

  __aicore__ Piece After(const Piece& piece) const {
    const uint32_t start = piece.start + piece.length;
    const uint32_t left = LengthOf(piece.task) - start;
    return left == 0 ? Head(piece.task + 1) : Piece{piece.task, start, Smaller(left, pass_.tile.length)};
  }

  __aicore__ void Load(const Piece& piece) {
    if (piece.task >= tasks_.end) return;
    const uint64_t at = piece.task / job_.Runs() * job_.length + piece.task % job_.Runs() * job_.segment + piece.start;
    CopyIn(stream_.BeginFill(), data_ + at * job_.format.bytes, OneRun(piece.length * job_.format.bytes));
    stream_.EndFill();
  }

  __aicore__ Ints Best(const Bytes& elements, uint32_t length, uint32_t levels) {
    return ranker_.Rank(elements, {1, LinePitch(length, k_, levels), length, {}}, k_, levels);
  }

  __aicore__ void Start(const Bytes& elements, const Piece& piece) {
    k_ = static_cast<uint32_t>(job_.RunLength(piece.task % job_.Runs()));
    const Ints offsets = Best(elements, piece.length, pass_.levels);
    ShiftRight(positions_, offsets, kOffsetShift, static_cast<int32_t>(k_));
    Pick(pool_, elements, offsets, k_, bytes_, ranker_.Work());
    RaiseThreshold();
  }

  __aicore__ void CutBack() {
    const Ints offsets = Best(pool_, filled_, 0);
    const Bytes kept = As<uint8_t>(ranker_.Work());
    Pick(kept, As<uint8_t>(positions_), offsets, k_, sizeof(int32_t), ranker_.Work());
    CopyBlocks(As<uint8_t>(positions_), kept, k_ * sizeof(int32_t));
    Pick(kept, pool_, offsets, k_, bytes_, As<int32_t>(kept[RoundUp(k_, kLanes) * bytes_]));
    CopyBlocks(pool_, kept, k_ * bytes_);
    RaiseThreshold();
  }

  // Reads the k-th element, of a pool that holds just k.
  __aicore__ void RaiseThreshold() {
    const uint32_t last = (k_ - 1) % kPoolGranule;
    const Bytes block = pool_[(k_ - 1 - last) * bytes_];
    const Floats coarse = ranker_.KeyMaker().Coarse(block, kPoolGranule);
    AWAIT(V_S);
    threshold_ = coarse.GetValue(last);
    if (bytes_ == 2) {
      filler_ = As<uint16_t>(block).GetValue(last) * uint64_t{0x0001000100010001};
    } else if (bytes_ == 4) {
      filler_ = As<uint32_t>(block).GetValue(last) * uint64_t{0x0000000100000001};
    } else {
      filler_ = As<uint64_t>(block).GetValue(last);
    }
    AWAIT(S_V);
    filled_ = k_;
  }

  // Rounds the pool up to whole blocks with copies of the k-th element, which cannot displace it.
  __aicore__ void FillUp() {
    const uint32_t used = filled_ % kPoolGranule;
    if (used == 0) return;
    const uint32_t words = bytes_ / 2;
    const LocalTensor<uint16_t> block = As<uint16_t>(pool_)[(filled_ - used) * words];
    const uint64_t unused = (~uint64_t{0} << (used * words)) & (~uint64_t{0} >> (64 - kPoolGranule * words));
    const uint64_t firstWords = ~uint64_t{0} / ((1U << words) - 1);
    for (uint32_t word = 0; word < words; ++word) {
      uint64_t mask[2] = {unused & (firstWords << word), 0};
      Duplicate(block, static_cast<uint16_t>(filler_ >> (16 * word)), mask, 1, 1, kRepeatBlocks);
    }
    filled_ += kPoolGranule - used;
  }

  // Packs the `names` of those of `count` coarse keys, a multiple of 8, that may beat the threshold, and returns how
  // many. A NaN on either side may. So may a tie, if coarse keys have lost something.
  __aicore__ uint32_t Sift(const Ints& dst, const Floats& coarse, const Ints& names, uint32_t count) const {
    const Format format = job_.format;
    const bool exact =
        format.Digits() == 1 || (format.IsInteger() && threshold_ > -kExactIntegers && threshold_ < kExactIntegers);
    const CMPMODE loses = job_.getMax ? (exact ? CMPMODE::LE : CMPMODE::LT) : (exact ? CMPMODE::GE : CMPMODE::GT);
    const Bytes bits = ranker_.Bits();
    CompareScalar(bits, coarse, threshold_, loses, RoundUp(count, kLanes));
    PipeBarrier<PIPE_V>();
    Not(As<uint16_t>(bits), As<uint16_t>(bits), static_cast<int32_t>(RoundUp(count, kLanes) / 16));
    PipeBarrier<PIPE_V>();
    uint64_t kept = 0;
    GatherMask(As<uint32_t>(dst), As<uint32_t>(names), As<uint32_t>(bits), true, count, GatherMaskParams(1, 1, 0, 0),
               kept);
    AWAIT(V_S);
    return static_cast<uint32_t>(kept);
  }

  // GatherMask is slow, so it sifts the groups first, and then the members of those that remain.
  __aicore__ void Scan(const Bytes& elements, const Piece& piece) {
    const Floats maxima = As<float>(ranker_.Work());
    ranker_.BestOfGroups(maxima, ranker_.KeyMaker().Coarse(elements, piece.length), piece.length);
    const uint32_t groups = Sift(groups_, maxima, ranker_.Tags(), piece.length / kGroupLanes);
    for (uint32_t done = 0; done < groups; done += pass_.batch) {
      const uint32_t count = SiftMembers(elements, groups_[done], Smaller(groups - done, pass_.batch));
      if (count == 0) continue;
      if (RoundUp(filled_, kPoolGranule) + count > pass_.pool) CutBack();
      FillUp();
      Pick(pool_[filled_ * bytes_], elements, hits_, count, bytes_, ranker_.Work());
      ShiftRight(hits_, hits_, kOffsetShift, static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
      Adds(positions_[filled_], hits_, static_cast<int32_t>(piece.start), static_cast<int32_t>(count));
      PipeBarrier<PIPE_V>();
      filled_ += count;
    }
  }

  // Leaves the offsets of the members that may win in hits_.
  __aicore__ uint32_t SiftMembers(const Bytes& elements, const Ints& groups, uint32_t count) const {
    const uint32_t members = count * kGroupLanes;
    const Ints offsets = ranker_.Order();
    const Bytes picked = As<uint8_t>(ranker_.Work()[(bytes_ == 8 ? 4 : 1) * RoundUp(members, kLanes)]);
    ExpandGroups(offsets, groups, kTagBase, 1, count, ranker_.Tags(), ranker_.Work());
    Pick(picked, elements, offsets, members, bytes_, ranker_.Work());
    return Sift(hits_, ranker_.KeyMaker().Coarse(picked, members), offsets, members);
  }

  __aicore__ void Finish(uint64_t task) {
    const uint64_t run = task % job_.Runs();
    const Ints offsets = Best(pool_, filled_, 0);
    results_.PutValues(pool_, offsets, k_, ranker_.Work());
    results_.PickIndices(As<uint8_t>(positions_), sizeof(int32_t), offsets, k_, ranker_.Work(), run * job_.segment);
    results_.Store(job_.RunStart(task / job_.Runs(), run), k_);
  }

  Job job_;
  const TopKSelectPass& pass_;
  GM_ADDR data_;
  uint32_t bytes_;
  Range tasks_;
  InputStream stream_;
  Bytes held_;
  Ranker ranker_;
  Results results_;
  Bytes pool_;
  Ints positions_;  // of the pool's elements, in their segment
  Ints groups_;
  Ints hits_;
  uint32_t k_ = 0;
  uint32_t filled_ = 0;
  float threshold_ = 0;  // the coarse key of the k-th element
  uint64_t filler_ = 0;  // its bits, repeated
};

}  // namespace ascend_reduce::kernel::top_k
