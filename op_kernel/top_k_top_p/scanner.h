// A *scan* reads a core's segment once. It weighs the elements above some cuts, and may collect those of a band.
#pragma once

#include "../common/keys/approximate.h"
#include "../common/tile/reduce_horizontal.h"
#include "../common/tile/sum.h"
#include "collector.h"
#include "row_reader.h"

namespace ascend_reduce::kernel::top_p {

// A probe's band is from its low cut to its high one. The floor is always weighed by mass. If the other two are too, it
// must not be above them.
enum CutIndex : uint8_t { kFloor, kLow, kHigh };

// What one scan is to find out.
struct Probe {
  Cut cuts[kCuts];
  bool weighs[kCuts];  // for each cut, whether to weigh the elements above it
  bool byMass;
  float reference;  // of the masses
  bool collects;    // the band
  bool findsMaximum;

  __aicore__ Band GetBand() const { return {cuts[kLow], cuts[kHigh]}; }
  __aicore__ bool AddsMass(uint32_t cut) const { return weighs[cut] && (byMass || cut == kFloor); }
  __aicore__ bool Counts(uint32_t cut) const { return weighs[cut] && !AddsMass(cut); }
  __aicore__ bool WeighsAny() const { return weighs[kFloor] || weighs[kLow] || weighs[kHigh]; }

  // The maxima of the blocks then show which blocks have candidates. NaN may hide some, but it also shows in the
  // maximum.
  __aicore__ bool CollectsTop() const { return collects && findsMaximum && cuts[kHigh] == AboveFinite(); }

  __aicore__ bool NeedsMask(uint32_t cut) const {
    return (weighs[cut] && !(cuts[cut] == BelowAll())) || (cut != kFloor && collects && !CollectsTop());
  }
};

// Only the fields that the probe has asked for have a meaning.
struct Findings {
  int64_t counts[kCuts];  // the elements above each cut,
  float masses[kCuts];    // or their mass
  int64_t found;          // the elements of the band
  bool hasAll;            // The list has all of those, and not only a sample of them.
  float maximum;          // NaN wins.
};

class Scanner {
 public:
  __aicore__ Scanner(TPipe& pipe, ElementInfo info, RowReader& reader, Collector& collector,
                     const ScannerBuffers& buffers)
      : info_(info),
        reader_(reader),
        collector_(collector),
        totals_(Allocate<float>(pipe, buffers.totals)),
        ones_(Allocate<half>(pipe, buffers.ones)) {
    constexpr int16_t kOneBits = 0x3C00;
    FillBits(ones_, kOneBits, kRepeatLanes<half>);
  }

  // Sync: the scalar pipe waits for the findings.
  __aicore__ Findings Scan(const Probe& probe, Scratch scratch) {
    Findings findings{};
    float lost[kCuts] = {};
    if (probe.collects) collector_.Start(probe.GetBand());
    if (probe.findsMaximum) FillBits(Total(kMaximum).data, MaxOrder().Identity<float>(), kRepeatWords);
    uint32_t summed = 0;
    for (Chunk chunk = reader_.First(); chunk.length > 0;) {
      if (probe.WeighsAny() && summed == 0) FillBits(totals_, 0, kCuts * kRepeatWords);
      ScanChunk(probe, reader_.Begin(chunk), chunk.length, scratch);
      reader_.End();
      summed += chunk.length;
      chunk = reader_.After(chunk);
      if (probe.WeighsAny() && (summed >= kElementsInOneSum || chunk.length == 0)) {
        AddTotals(probe, findings, lost, scratch);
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
  // Up to here, and for one more chunk, a lane of half counts exactly, and a mass is off by at most 2e-5 of itself.
  static constexpr uint32_t kElementsInOneSum = 1U << 17U;
  static constexpr uint32_t kMaximum = kCuts;  // Its total follows those of the cuts.

  __aicore__ Rows<float> Total(uint32_t index) const { return {totals_[index * kRepeatWords], 0}; }

  // Combines `count` lanes, which are whole repeats, with a total. Sync: no barrier follows.
  template <class Op, class Lane>
  __aicore__ void Accumulate(const Op& op, uint32_t index, const LocalTensor<Lane>& lanes, uint32_t count) const {
    constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
    const Rows<Lane> total{As<Lane>(Total(index).data), 0};
    CombineByRepeat<Lane>(op, total, {lanes, kRepeat}, total, count / kRepeat, kRepeat);
  }

  __aicore__ void ScanChunk(const Probe& probe, const Bytes& elements, uint32_t length, Scratch scratch) {
    const Floats lanes = ToApproximateKeys(info_, elements, RoundUp(length, kScanUnit), scratch);
    const uint32_t count = PadTo(kScanUnit, lanes, length);
    const uint32_t blocks = count / kBlockWords;
    const Floats perBlock = scratch.Take<float>(blocks);
    const Rows<uint8_t> masks{scratch.Take(kCuts * MaskBytes(count)), MaskBytes(count)};
    const Bytes hits = scratch.TakeMask(blocks);
    MarkCuts(probe, masks, lanes, count);
    if (probe.findsMaximum) {
      MaxOrder().BlockReduce(perBlock, {lanes, kRepeatWords}, count / kRepeatWords);
      PipeBarrier<PIPE_V>();
      Accumulate(MaxOrder(), kMaximum, perBlock, blocks);
      if (probe.CollectsTop()) MarkAbove(hits, perBlock, probe.cuts[kLow], blocks);
      PipeBarrier<PIPE_V>();
    }
    if (probe.collects) {
      if (!probe.CollectsTop()) MarkBlocksInBand(hits, masks, As<half>(perBlock), count, scratch);
      collector_.AddBlocks(lanes, hits, blocks, scratch);
    }
    if (!probe.WeighsAny()) return;
    if (probe.byMass || probe.weighs[kFloor]) AddMasses(probe, masks, lanes, perBlock, count);
    AddCounts(probe, masks, As<half>(lanes), count);
    PipeBarrier<PIPE_V>();
  }

  // Marks the lanes above each cut that needs it. They are found as those that are not below it, to include NaN.
  __aicore__ static void MarkCuts(const Probe& probe, const Rows<uint8_t>& masks, const Floats& lanes, uint32_t count) {
    if (!probe.NeedsMask(kFloor) && !probe.NeedsMask(kLow) && !probe.NeedsMask(kHigh)) return;
    for (uint32_t cut = 0; cut < kCuts; ++cut) {
      if (probe.NeedsMask(cut)) MarkBelow(masks.Row(cut), lanes, probe.cuts[cut], count);
    }
    PipeBarrier<PIPE_V>();
    InvertMask(masks.data, kCuts * masks.pitch * 8);
  }

  // A block of floats has one byte of a mask. The high cut's bits are among the low cut's, so a subtraction clears
  // them.
  __aicore__ static void MarkBlocksInBand(const Bytes& hits, const Rows<uint8_t>& masks, const LocalTensor<half>& bytes,
                                          uint32_t count, Scratch scratch) {
    const Bytes inBand = scratch.TakeMask(count);
    SubtractLanes(As<int32_t>(inBand), As<int32_t>(masks.Row(kLow)), As<int32_t>(masks.Row(kHigh)), count / 32);
    Cast(bytes, inBand, RoundMode::CAST_NONE, count / kBlockWords);
    PipeBarrier<PIPE_V>();
    CompareLanes(hits, bytes, CMPMODE::GT, static_cast<half>(0), count / kBlockWords);
    PipeBarrier<PIPE_V>();
  }

  // Replaces the lanes with their masses. Each cut then clears more of them, and the rest are added to its total.
  // Sync: no barrier follows.
  __aicore__ void AddMasses(const Probe& probe, const Rows<uint8_t>& masks, const Floats& lanes, const Floats& perBlock,
                            uint32_t count) const {
    ToMasses(lanes, lanes, probe.reference, count);
    for (uint32_t cut = 0; cut < kCuts; ++cut) {
      if (!probe.AddsMass(cut)) continue;
      if (probe.NeedsMask(cut)) {
        SelectOrBits(lanes, masks.Row(cut), lanes, 0, count);
        PipeBarrier<PIPE_V>();
      }
      SumBlocks(perBlock, {lanes, kRepeatWords}, count / kRepeatWords, kAllLanes);
      Accumulate(Addition(), cut, perBlock, count / kBlockWords);
    }
  }

  // Turns the bits of a mask into ones and zeros of half, and adds those. `space` has room for two masks.
  // Sync: no barrier follows.
  __aicore__ void AddCounts(const Probe& probe, const Rows<uint8_t>& masks, const LocalTensor<half>& space,
                            uint32_t count) const {
    for (uint32_t cut = kLow; cut < kCuts; ++cut) {
      if (!probe.Counts(cut)) continue;
      const LocalTensor<half> marks = space[(cut - kLow) * count];
      Select(marks, masks.Row(cut), ones_, static_cast<half>(0), SELMODE::VSEL_TENSOR_SCALAR_MODE,
             uint64_t{kRepeatLanes<half>}, count / kRepeatLanes<half>,
             BinaryRepeatParams(1, 1, 1, kRepeatBlocks, 0, 0));
      PipeBarrier<PIPE_V>();
      Accumulate(Addition(), cut, marks, count);
    }
  }

  // `lost` carries the rounding error of each sum of masses into the next addition, which is Kahan's method.
  __aicore__ void AddTotals(const Probe& probe, Findings& findings, float (&lost)[kCuts], Scratch scratch) const {
    const Floats masses = scratch.Take<float>(kRepeatWords);
    const Floats counts = scratch.Take<float>(kRepeatWords);
    if (probe.Counts(kLow) || probe.Counts(kHigh)) {
      constexpr uint32_t kLanes = kRepeatLanes<half>;
      const Floats wide = ToApproximateKeys(kInfo<half>, As<uint8_t>(Total(kLow).data), 2 * kLanes, scratch);
      SumRows(counts, {wide, kLanes}, 2, kLanes, scratch);
    }
    if (probe.byMass || probe.weighs[kFloor]) {
      SumRows(masses, {totals_, kRepeatWords}, probe.byMass ? kCuts : 1, kRepeatWords, scratch);
    }
    SYNC_PIPES(V_S);
    for (uint32_t cut = 0; cut < kCuts; ++cut) {
      if (probe.Counts(cut)) findings.counts[cut] += static_cast<int32_t>(counts.GetValue(cut - kLow));
      if (!probe.AddsMass(cut)) continue;
      const float added = masses.GetValue(cut) + lost[cut];
      const float before = findings.masses[cut];
      findings.masses[cut] = before + added;
      lost[cut] = added - (findings.masses[cut] - before);
    }
    SYNC_PIPES(S_V);
  }

  ElementInfo info_;
  RowReader& reader_;
  Collector& collector_;
  Floats totals_;  // one repeat for each cut, and one for the maximum
  LocalTensor<half> ones_;
};

}  // namespace ascend_reduce::kernel::top_p
