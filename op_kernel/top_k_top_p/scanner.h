// A *scan* reads a core's segment once. It weighs the elements above some cuts, and may collect those of a band.
#pragma once

#include "../common/keys/approximate.h"
#include "../common/tile/reduce_horizontal.h"
#include "../common/tile/sum.h"
#include "collector.h"
#include "row_reader.h"

namespace ascend_reduce::kernel::top_p {

enum CutIndex : uint8_t { kFloor, kLow, kHigh };  // The cuts of a probe rise in this order.

// What one scan is to find out.
struct Probe {
  Cut cuts[kCuts];
  bool weighs[kCuts];  // for each cut, whether to weigh the elements above it
  bool byMass;
  float reference;  // of the masses
  bool collects;    // the band from the low cut to the high one
  bool findsMaximum;
  // The first scan of a row, for a band that has no upper end. It needs no mask for its cuts. The row's maximum is not
  // known yet, so the floor's weight counts each candidate as if it equalled the reference, which is the low cut.
  bool isTop;

  __aicore__ Band GetBand() const { return {cuts[kLow], cuts[kHigh]}; }
};

struct Findings {
  Weight above[kCuts];
  int64_t found;  // the elements of the band
  float maximum;  // NaN wins.
  bool hasAll;    // The list has all elements of the band, and not only a sample of them.
};

class Scanner {
 public:
  __aicore__ Scanner(TPipe& pipe, ElementInfo info, RowReader& reader, Collector& collector, BufferSize totals)
      : info_(info), reader_(reader), collector_(collector), totals_(Allocate<float>(pipe, totals)) {}

  // Sync: the scalar pipe waits for the findings.
  __aicore__ Findings Scan(const Probe& probe, Scratch scratch) {
    Findings findings{};
    if (probe.collects) collector_.Start(probe.GetBand());
    if (probe.findsMaximum) FillBits(Total(kMaximum).data, MaxOrder().Identity<float>(), kRepeatWords);
    const bool weighs = probe.weighs[kFloor] || probe.weighs[kLow] || probe.weighs[kHigh];
    uint32_t summed = 0;
    for (Chunk chunk = reader_.First(); chunk.length > 0;) {
      if (weighs && summed++ == 0) FillBits(totals_, 0, kCuts * kRepeatWords);
      ScanChunk(probe, reader_.Begin(chunk), chunk.length, scratch);
      reader_.End();
      chunk = reader_.After(chunk);
      if (weighs && (summed == kChunksInOneSum || chunk.length == 0)) {
        AddSums(probe, findings, scratch);
        summed = 0;
      }
    }
    if (probe.collects) collector_.Finish(scratch);
    if (probe.findsMaximum) {
      findings.maximum = FloatFromBits(ReduceToScalar(MaxOrder(), Total(kMaximum).data, kRepeatWords, scratch));
    }
    findings.found = collector_.Found();
    findings.hasAll = collector_.HasAll();
    return findings;
  }

 private:
  // Within so many chunks a count is exact in a float, and a mass has a relative error of at most 1e-5.
  static constexpr uint32_t kChunksInOneSum = 8;
  static constexpr uint32_t kMaximum = kCuts;  // Its total follows those of the cuts.

  __aicore__ Rows<float> Total(uint32_t index) const { return {totals_[index * kRepeatWords], 0}; }

  // Combines one result for each of `blocks` blocks with a total. Sync: no barrier follows.
  template <class Op>
  __aicore__ void Accumulate(const Op& op, uint32_t total, const Floats& results, uint32_t blocks) const {
    CombineByRepeat<float>(op, Total(total), {results, kRepeatWords}, Total(total), blocks / kRepeatWords,
                           kRepeatWords);
  }

  __aicore__ void ScanChunk(const Probe& probe, const Bytes& elements, uint32_t length, Scratch scratch) {
    const Floats lanes = ToApproximateKeys(info_, elements, RoundUp(length, kScanUnit), scratch);
    const uint32_t count = PadTo(kScanUnit, lanes, length);
    const uint32_t blocks = count / kBlockWords;
    const Floats perBlock = scratch.Take<float>(blocks);
    const Rows<uint8_t> masks{scratch.Take(kCuts * MaskBytes(count)), MaskBytes(count)};
    const Bytes hits = scratch.TakeMask(blocks);
    if (probe.findsMaximum) {
      MaxOrder().BlockReduce(perBlock, {lanes, kRepeatWords}, count / kRepeatWords);
      PipeBarrier<PIPE_V>();
      Accumulate(MaxOrder(), kMaximum, perBlock, blocks);
    }
    if (probe.isTop) {
      MarkAbove(hits, perBlock, probe.cuts[kLow], blocks);
      PipeBarrier<PIPE_V>();
    } else {
      MarkCuts(probe, masks, lanes, count);
      if (probe.collects) MarkBlocksInBand(hits, masks, As<half>(perBlock), count, scratch);
    }
    if (probe.collects) collector_.AddBlocks(lanes, hits, blocks, scratch);
    if (probe.weighs[kFloor] || probe.weighs[kLow] || probe.weighs[kHigh]) Weigh(probe, masks, lanes, perBlock, count);
  }

  // Marks the lanes above each cut that is needed. They are found as those that are not below it, to include NaN.
  __aicore__ static void MarkCuts(const Probe& probe, const Rows<uint8_t>& masks, const Floats& lanes, uint32_t count) {
    for (uint32_t cut = 0; cut < kCuts; ++cut) {
      if (probe.weighs[cut] || (probe.collects && cut != kFloor))
        MarkBelow(masks.Row(cut), lanes, probe.cuts[cut], count);
    }
    PipeBarrier<PIPE_V>();
    InvertMask(masks.data, kCuts * masks.pitch * 8);
  }

  // A block of floats has one byte of a mask. The high cut's bits are among the low cut's, so a subtraction clears
  // them.
  __aicore__ static void MarkBlocksInBand(const Bytes& hits, const Rows<uint8_t>& masks, const LocalTensor<half>& bytes,
                                          uint32_t count, Scratch scratch) {
    const Bytes inBand = scratch.TakeMask(count);
    Sub(As<int32_t>(inBand), As<int32_t>(masks.Row(kLow)), As<int32_t>(masks.Row(kHigh)), count / 32);
    PipeBarrier<PIPE_V>();
    Cast(bytes, inBand, RoundMode::CAST_NONE, count / kBlockWords);
    PipeBarrier<PIPE_V>();
    CompareLanes(hits, bytes, CMPMODE::GT, static_cast<half>(0), count / kBlockWords);
    PipeBarrier<PIPE_V>();
  }

  // Replaces the lanes with their weights. Each cut then clears more of them, and the rest are added to its total.
  __aicore__ void Weigh(const Probe& probe, const Rows<uint8_t>& masks, const Floats& lanes, const Floats& perBlock,
                        uint32_t count) const {
    constexpr int32_t kOneBits = 0x3F800000;
    if (probe.isTop) {
      Mins(lanes, lanes, probe.reference, count);
      PipeBarrier<PIPE_V>();
    }
    probe.byMass ? ToMasses(lanes, lanes, probe.reference, count) : FillBits(lanes, kOneBits, count);
    for (uint32_t cut = 0; cut < kCuts; ++cut) {
      if (!probe.weighs[cut]) continue;
      if (!probe.isTop) {
        SelectOrBits(lanes, masks.Row(cut), lanes, 0, count);
        PipeBarrier<PIPE_V>();
      }
      SumBlocks(perBlock, {lanes, kRepeatWords}, count / kRepeatWords, kAllLanes);
      Accumulate(Addition(), cut, perBlock, count / kBlockWords);
    }
    PipeBarrier<PIPE_V>();
  }

  __aicore__ void AddSums(const Probe& probe, Findings& findings, Scratch scratch) const {
    const Floats sums = scratch.Take<float>(kRepeatWords);
    SumRows(sums, {totals_, kRepeatWords}, kCuts, kRepeatWords, scratch);
    SYNC_PIPES(V_S);
    for (uint32_t cut = 0; cut < kCuts; ++cut) {
      if (probe.weighs[cut]) findings.above[cut] += ToWeight(sums.GetValue(cut) * (probe.byMass ? kUnitMass : 1));
    }
    SYNC_PIPES(S_V);
  }

  ElementInfo info_;
  RowReader& reader_;
  Collector& collector_;
  Floats totals_;  // one repeat for each cut, and one for the maximum
};

}  // namespace ascend_reduce::kernel::top_p
