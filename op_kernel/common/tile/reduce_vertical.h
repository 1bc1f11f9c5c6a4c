// Vertical reductions combine lanes that stand at the same place in different slices; see ReduceShape. These functions
// own the arithmetic of masks, strides and repeats, so any count and any pitch work. Sizes count lanes. Pitches and
// slice widths are whole blocks, but lengths need not be.
//
// `op` is an Order, or anything else with its two Combine calls. Some steps combine a lane twice, which is harmless
// for max and min. So these functions cannot serve a sum.
#pragma once

#include "../order.h"
#include "../scratch.h"
#include "scratch.h"

namespace ascend_reduce::kernel {

// Gives each row one repeat, so an instruction covers the same 256 bytes of all rows. Sync: no barrier follows.
template <class Lane, class Op>
__aicore__ inline void CombineByRepeat(const Op& op, const Rows<Lane>& dst, const Rows<Lane>& a, const Rows<Lane>& b,
                                       uint32_t rows, uint32_t width) {
  const BinaryRepeatParams strides(1, 1, 1, dst.PitchBlocks(), a.PitchBlocks(), b.PitchBlocks());
  for (uint32_t row = 0; row < rows; row += kMaxRepeats) {
    if (row > 0 && dst.pitch == 0) PipeBarrier<PIPE_V>();
    for (uint32_t lane = 0; lane < width; lane += kRepeatLanes<Lane>) {
      op.Combine(dst.Row(row)[lane], a.Row(row)[lane], b.Row(row)[lane], ScalarMin(width - lane, kRepeatLanes<Lane>),
                 ScalarMin(rows - row, kMaxRepeats), strides);
    }
  }
}

// Gives each row one block of a repeat, so that narrow rows still fill the repeats. `rows` is a multiple of 8.
// Sync: no barrier follows.
template <class Lane, class Op>
__aicore__ inline void CombineByBlock(const Op& op, const Rows<Lane>& dst, const Rows<Lane>& a, const Rows<Lane>& b,
                                      uint32_t rows, uint32_t width) {
  const BinaryRepeatParams strides(dst.PitchBlocks(), a.PitchBlocks(), b.PitchBlocks(),
                                   kRepeatBlocks * dst.PitchBlocks(), kRepeatBlocks * a.PitchBlocks(),
                                   kRepeatBlocks * b.PitchBlocks());
  for (uint32_t row = 0; row < rows; row += kRepeatBlocks * kMaxRepeats) {
    for (uint32_t lane = 0; lane < width; lane += kBlockLanes<Lane>) {
      op.Combine(dst.Row(row)[lane], a.Row(row)[lane], b.Row(row)[lane], kRepeatLanes<Lane>,
                 ScalarMin((rows - row) / kRepeatBlocks, kMaxRepeats), strides);
    }
  }
}

// dst = op(a, b) over [rows, width], with as few instructions as it can. `dst` is one of the sources or overlaps
// neither.
template <class Lane, class Op>
__aicore__ inline void Combine2D(const Op& op, const Rows<Lane>& dst, const Rows<Lane>& a, const Rows<Lane>& b,
                                 uint32_t rows, uint32_t width) {
  const uint32_t stride = ScalarMax(dst.PitchBlocks(), a.PitchBlocks(), b.PitchBlocks());
  if (rows == 1 || (dst.pitch == width && a.pitch == width && b.pitch == width)) {
    op.Combine(dst.data, a.data, b.data, rows * width);
  } else if (stride > kMaxStrideBlocks || width > rows * kRepeatLanes<Lane>) {
    for (uint32_t row = 0; row < rows; ++row) op.Combine(dst.Row(row), a.Row(row), b.Row(row), width);
  } else {
    const bool narrow = width % kBlockLanes<Lane> == 0 && 2 * width < kRepeatLanes<Lane>;
    const bool byBlock = narrow && rows >= kManyRows && stride * kRepeatBlocks <= kMaxStrideBlocks;
    const uint32_t done = byBlock ? RoundDown(rows, kRepeatBlocks) : 0;
    CombineByBlock(op, dst, a, b, done, width);
    CombineByRepeat(op, dst.From(done * dst.pitch), a.From(done * a.pitch), b.From(done * b.pitch), rows - done, width);
  }
  PipeBarrier<PIPE_V>();
}

// Whether to take each row by itself, with instructions that accumulate all its slices. The other way takes one slice
// of all rows at a time. Many slices that leave most lanes idle are faster in a tree, if the caller `mayUseTree`.
template <class Lane>
__aicore__ inline bool UseRepeatAccumulate(const ReduceShape& shape, bool mayUseTree) {
  constexpr uint32_t kFewRepeats = 64;
  const uint32_t slices = shape.length / shape.width;
  const uint32_t instructions = shape.rows * CeilDiv(shape.width, kRepeatLanes<Lane>);
  const bool wastesLanes = !FillsRepeats(shape.width, kRepeatLanes<Lane>) && instructions * slices > kFewRepeats;
  return CanAccumulateRepeats(kInfo<Lane>, slices, shape.width) && !(wastesLanes && mayUseTree) &&
         instructions <= (shape.width % kRepeatLanes<Lane> == 0 ? 2 : 1) * slices;
}

// Combines the slices of each row of `src` into that row of `best`, which already holds values.
template <class Lane, class Op>
__aicore__ inline void AccumulateSlices(const Op& op, const Rows<Lane>& best, const Rows<Lane>& src,
                                        const ReduceShape& shape) {
  uint32_t done = 0;
  if (shape.length >= 2 * shape.width && UseRepeatAccumulate<Lane>(shape, /*mayUseTree=*/false)) {
    done = RoundDown(shape.length, shape.width);
    for (uint32_t row = 0; row < shape.rows; ++row) {
      const Rows<Lane> sum{best.Row(row), 0};
      CombineByRepeat(op, sum, {src.Row(row), shape.width}, sum, done / shape.width, shape.width);
    }
    PipeBarrier<PIPE_V>();
  }
  for (; done < shape.length; done += shape.width) {
    Combine2D(op, best, src.From(done), best, shape.rows, ScalarMin(shape.length - done, shape.width));
  }
}

// Reduces each row of `src` to one slice in `dst` by halving it again and again. It overwrites `src`, and needs no
// scratch. A row is whole slices.
template <class Lane>
__aicore__ inline void TreeReduceInPlace(Order order, const Rows<Lane>& dst, const Rows<Lane>& src,
                                         const ReduceShape& shape) {
  uint32_t length = shape.length;
  while (length > 2 * shape.width) {
    const uint32_t kept = CeilDiv(length / shape.width, 2U) * shape.width;
    Combine2D(order, src, src.From(kept), src, shape.rows, length - kept);
    length = kept;
  }
  Combine2D(order, dst, src, src.From(length - shape.width), shape.rows, shape.width);
}

// Reduces each row of `src` to one slice in `dst`, and leaves `src` unchanged. A row is at least one slice long.
template <class Lane>
__aicore__ inline void ReduceStrided(Order order, const Rows<Lane>& dst, const Rows<Lane>& src,
                                     const ReduceShape& shape, Scratch scratch) {
  constexpr uint32_t kRepeat = kRepeatLanes<Lane>;
  constexpr uint32_t kRowsForPairing = 12;
  const uint32_t slices = shape.length / shape.width;
  const uint32_t half = CeilDiv(slices, 2U) * shape.width;
  if (slices > kFewSlices && shape.rows >= kRowsForPairing && src.pitch == shape.length && kRepeat % shape.width == 0 &&
      shape.length % (2 * kRepeat) == 0) {
    // No pair of neighbouring repeats belongs to two rows, so one instruction halves all rows, with no bank conflicts.
    const LocalTensor<Lane> halves = scratch.Take<Lane>(shape.rows * half);
    Rows<Lane> rest = src;
    do {
      Combine2D<Lane>(order, {halves, kRepeat}, {rest.data, 2 * kRepeat}, {rest.data[kRepeat], 2 * kRepeat},
                      shape.rows * rest.pitch / (2 * kRepeat), kRepeat);
      rest = {halves, rest.pitch / 2};
    } while (rest.pitch % (2 * kRepeat) == 0 && rest.pitch > 2 * shape.width);
    return TreeReduceInPlace(order, dst, rest, {shape.rows, rest.pitch, shape.width});
  }
  uint32_t done = ScalarMin(slices, 2U) * shape.width;
  if (slices > kFewSlices && !UseRepeatAccumulate<Lane>(shape, /*mayUseTree=*/true)) {
    // If the number of slices is odd, both halves include the middle one.
    const Rows<Lane> halves{scratch.Take<Lane>(shape.rows * half), half};
    done = slices * shape.width;
    Combine2D(order, halves, src, src.From(done - half), shape.rows, half);
    TreeReduceInPlace(order, dst, halves, {shape.rows, half, shape.width});
  } else {
    Combine2D(order, dst, src, src.From(done - shape.width), shape.rows, shape.width);
  }
  AccumulateSlices(order, dst, src.From(done), {shape.rows, shape.length - done, shape.width});
}

}  // namespace ascend_reduce::kernel
