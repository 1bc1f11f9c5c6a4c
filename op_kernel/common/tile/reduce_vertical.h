// Element-wise reductions of a tile. These own the mask, stride and repeat arithmetic: any count and any pitch work.
// Sizes count lanes. Pitches and periods are whole blocks; widths and lengths need not be.
// Sync: finished on return.
#pragma once

#include "../picker.h"

namespace ascend_reduce::kernel {

// Rows that start `pitch` lanes apart. A source with pitch 0 is one row, repeated.
template <class Lane>
struct Rows {
  LocalTensor<Lane> data;
  uint32_t pitch;

  // The same rows, from lane `lane` on.
  __aicore__ Rows From(uint32_t lane) const { return {data[lane], pitch}; }
  __aicore__ LocalTensor<Lane> Row(uint32_t row) const { return data[row * pitch]; }
  __aicore__ uint32_t PitchBlocks() const { return pitch / kBlockLanes<Lane>; }
};

template <class Picker>
using RowsOf = Rows<typename Picker::Lane>;

// One repeat for each row, so a call covers a 256-byte column of all rows.
template <class Picker>
__aicore__ inline void CombineByRepeat(const Picker& picker, const RowsOf<Picker>& dst, const RowsOf<Picker>& a,
                                       const RowsOf<Picker>& b, uint32_t rows, uint32_t width) {
  constexpr uint32_t kLanes = kRepeatLanes<typename Picker::Lane>;
  const AscendC::BinaryRepeatParams strides(1, 1, 1, dst.PitchBlocks(), a.PitchBlocks(), b.PitchBlocks());
  for (uint32_t row = 0; row < rows; row += kMaxRepeats) {
    if (row > 0 && dst.pitch == 0) AscendC::PipeBarrier<PIPE_V>();
    for (uint32_t lane = 0; lane < width; lane += kLanes) {
      picker.Repeats(dst.Row(row)[lane], a.Row(row)[lane], b.Row(row)[lane], ScalarMin(width - lane, kLanes),
                     ScalarMin(rows - row, kMaxRepeats), strides);
    }
  }
}

// One block for each row, so that rows of a few blocks still fill their repeats. `rows` is a multiple of 8.
template <class Picker>
__aicore__ inline void CombineByBlock(const Picker& picker, const RowsOf<Picker>& dst, const RowsOf<Picker>& a,
                                      const RowsOf<Picker>& b, uint32_t rows, uint32_t width) {
  using Lane = typename Picker::Lane;
  const AscendC::BinaryRepeatParams strides(dst.PitchBlocks(), a.PitchBlocks(), b.PitchBlocks(),
                                            kRepeatBlocks * dst.PitchBlocks(), kRepeatBlocks * a.PitchBlocks(),
                                            kRepeatBlocks * b.PitchBlocks());
  for (uint32_t row = 0; row < rows; row += kRepeatBlocks * kMaxRepeats) {
    for (uint32_t lane = 0; lane < width; lane += kBlockLanes<Lane>) {
      picker.Repeats(dst.Row(row)[lane], a.Row(row)[lane], b.Row(row)[lane], kRepeatLanes<Lane>,
                     ScalarMin((rows - row) / kRepeatBlocks, kMaxRepeats), strides);
    }
  }
}

constexpr uint32_t kManyRows = 64;  // fewer do not repay the extra calls of going by blocks

// dst = the better of a and b, over [rows, width], in whichever way takes the fewest instructions.
template <class Picker>
__aicore__ inline void Combine2D(const Picker& picker, const RowsOf<Picker>& dst, const RowsOf<Picker>& a,
                                 const RowsOf<Picker>& b, uint32_t rows, uint32_t width) {
  using Lane = typename Picker::Lane;
  const uint32_t stride = ScalarMax(dst.PitchBlocks(), ScalarMax(a.PitchBlocks(), b.PitchBlocks()));
  if (rows == 1 || (dst.pitch == width && a.pitch == width && b.pitch == width)) {
    picker.Flat(dst.data, a.data, b.data, rows * width);
  } else if (stride > kMaxStrideBlocks || width > rows * kRepeatLanes<Lane>) {
    for (uint32_t row = 0; row < rows; ++row) picker.Flat(dst.Row(row), a.Row(row), b.Row(row), width);
  } else {
    const bool narrow = width % kBlockLanes<Lane> == 0 && 2 * width < kRepeatLanes<Lane>;
    const bool byBlocks = narrow && rows >= kManyRows && stride * kRepeatBlocks <= kMaxStrideBlocks;
    const uint32_t done = byBlocks ? rows - rows % kRepeatBlocks : 0;
    if (byBlocks) CombineByBlock(picker, dst, a, b, done, width);
    if (done < rows) {
      CombineByRepeat(picker, dst.From(done * dst.pitch), a.From(done * a.pitch), b.From(done * b.pitch), rows - done,
                      width);
    }
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// `groups` runs of `length` lanes, each to be wrapped onto `period` lanes: lane i meets lane i % period.
struct ReduceShape {
  uint32_t groups;
  uint32_t length;
  uint32_t period;
};

// Whether `lanes` lanes make good use of the repeats that they take.
__aicore__ inline bool FillsRepeats(uint32_t lanes, uint32_t repeat) {
  return 100 * lanes >= kFullRepeatsPercent * RoundUp(lanes, repeat);
}

// Whether to run down each group with one instruction per 256-byte column, not across the groups once per period.
template <class Picker>
__aicore__ inline bool UseRepeatAccumulate(const ReduceShape& wrap) {
  constexpr uint32_t kRepeat = kRepeatLanes<typename Picker::Lane>;
  const uint32_t columns = CeilDiv(wrap.period, kRepeat);
  const uint32_t periods = wrap.length / wrap.period;
  const uint32_t calls = wrap.groups * columns;
  const bool thrifty = FillsRepeats(wrap.period, kRepeat) || calls * periods <= kShortRunDown;
  return Picker::kAccumulates && (columns <= kWideRunDown || (columns <= kWidestRunDown && periods >= kTallRunDown)) &&
         (thrifty || Picker::kRunsDownAnyPeriod) && calls <= (wrap.period % kRepeat == 0 ? 2 : 1) * periods;
}

// Wraps each group of `src` onto its row of `best`, which already holds values. `src` is only read.
template <class Picker>
__aicore__ inline void Accumulate(const Picker& picker, const RowsOf<Picker>& best, const RowsOf<Picker>& src,
                                  const ReduceShape& wrap) {
  uint32_t done = 0;
  if (wrap.length >= 2 * wrap.period && UseRepeatAccumulate<Picker>(wrap)) {
    const uint32_t periods = wrap.length / wrap.period;
    for (uint32_t group = 0; group < wrap.groups; ++group) {
      const RowsOf<Picker> row{best.Row(group), 0};
      CombineByRepeat(picker, row, {src.Row(group), wrap.period}, row, periods, wrap.period);
    }
    AscendC::PipeBarrier<PIPE_V>();
    done = periods * wrap.period;
  }
  for (; done < wrap.length; done += wrap.period) {
    Combine2D(picker, best, src.From(done), best, wrap.groups, ScalarMin(wrap.length - done, wrap.period));
  }
}

// Wraps each group of `src` onto its row of `dst` by halving `src`, which is lost. A group is whole periods.
template <class Picker>
__aicore__ inline void TreeReduceInPlace(const Picker& picker, const RowsOf<Picker>& dst, const RowsOf<Picker>& src,
                                         const ReduceShape& wrap) {
  uint32_t length = wrap.length;
  while (length > 2 * wrap.period) {
    const uint32_t kept = CeilDiv(length / wrap.period, 2) * wrap.period;
    Combine2D(picker, src, src.From(kept), src, wrap.groups, length - kept);
    length = kept;
  }
  Combine2D(picker, dst, src, src.From(length - wrap.period), wrap.groups, wrap.period);
}

// Wraps each group of `src`, at least one period long, onto its row of `dst`. `src` is only read.
// Groups of more than kFewPeriods periods may be halved into `spare`, which holds half of each, rounded up to a period.
template <class Picker>
__aicore__ inline void ReduceStrided(const Picker& picker, const RowsOf<Picker>& dst, const RowsOf<Picker>& src,
                                     const ReduceShape& wrap, const typename Picker::Tile& spare) {
  const uint32_t periods = wrap.length / wrap.period;
  constexpr uint32_t kManyGroups = 12;
  constexpr uint32_t kRepeat = kRepeatLanes<typename Picker::Lane>;
  if (wrap.groups >= kManyGroups && periods > kFewPeriods && src.pitch == wrap.length && kRepeat % wrap.period == 0 &&
      wrap.length % (2 * kRepeat) == 0) {
    // No pair of neighbouring repeats straddles two groups, so one call halves them all, free of bank conflicts.
    RowsOf<Picker> rest = src;
    do {
      const uint32_t half = rest.pitch / 2;
      Combine2D(picker, {spare, kRepeat}, {rest.data, 2 * kRepeat}, {rest.data[kRepeat], 2 * kRepeat},
                wrap.groups * half / kRepeat, kRepeat);
      rest = {spare, half};
    } while (rest.pitch % (2 * kRepeat) == 0 && rest.pitch > 2 * wrap.period);
    TreeReduceInPlace(picker, dst, rest, {wrap.groups, rest.pitch, wrap.period});
    return;
  }
  const bool halves = periods > kFewPeriods && !UseRepeatAccumulate<Picker>(wrap);
  // With an odd number of periods the two halves share the middle one, which does no harm.
  const uint32_t done = (halves ? periods : ScalarMin(periods, 2)) * wrap.period;
  const uint32_t half = CeilDiv(done / wrap.period, 2) * wrap.period;
  const RowsOf<Picker> first = halves ? RowsOf<Picker>{spare, half} : dst;
  Combine2D(picker, first, src, src.From(done - half), wrap.groups, half);
  if (halves) TreeReduceInPlace(picker, dst, first, {wrap.groups, half, wrap.period});
  if (done < wrap.length) Accumulate(picker, dst, src.From(done), {wrap.groups, wrap.length - done, wrap.period});
}

// dst[row] = the best of the first `length` lanes of each row, at most one repeat. For half and float; 7 cycles a row.
template <class Direction, class Lane>
__aicore__ inline void BestOfRows(const LocalTensor<Lane>& dst, const Rows<Lane>& src, uint32_t rows, uint32_t length) {
  for (uint32_t row = 0; row < rows; row += kMaxRepeats) {
    Direction::BestOfRepeats(dst[row], src.Row(row), static_cast<int32_t>(length), ScalarMin(rows - row, kMaxRepeats),
                             src.PitchBlocks());
  }
  AscendC::PipeBarrier<PIPE_V>();
}

// dst[block] = the best of each block. For half (7 cycles a repeat) and float (1). `blocks` is rounded up to 8.
template <class Direction, class Lane>
__aicore__ inline void BestOfBlocks(const LocalTensor<Lane>& dst, const LocalTensor<Lane>& src, uint32_t blocks) {
  const uint32_t repeats = CeilDiv(blocks, kRepeatBlocks);
  for (uint32_t done = 0; done < repeats; done += kMaxRepeats) {
    Direction::BestOfBlocks(dst[done * kRepeatBlocks], src[done * kRepeatLanes<Lane>], int32_t{kRepeatLanes<Lane>},
                            ScalarMin(repeats - done, kMaxRepeats));
  }
  AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel
