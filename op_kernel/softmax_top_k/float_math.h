// The arithmetic of a softmax. All of it is in float, whatever the type of the elements.
#pragma once

#include "../common/scratch.h"

namespace ascend_reduce::kernel::softmax {

// The values of `count` elements. For float they are the elements themselves, and otherwise they are in `dst`.
__aicore__ inline Floats ToFloats(ElementInfo info, const Floats& dst, const Bytes& elements, uint32_t count) {
  if (info.IsFloat32()) return As<float>(elements);
  if (info.kind == NumberKind::kBfloat) {
    Cast(dst, As<bfloat16_t>(elements), RoundMode::CAST_NONE, count);
  } else {
    Cast(dst, As<half>(elements), RoundMode::CAST_NONE, count);
  }
  PipeBarrier<PIPE_V>();
  return dst;
}

// Rounds floats to the nearest elements of a 16-bit type.
__aicore__ inline void RoundToElements(ElementInfo info, const Bytes& elements, const Floats& src, uint32_t count) {
  if (info.kind == NumberKind::kBfloat) {
    Cast(As<bfloat16_t>(elements), src, RoundMode::CAST_RINT, count);
  } else {
    Cast(As<half>(elements), src, RoundMode::CAST_RINT, count);
  }
  PipeBarrier<PIPE_V>();
}

// Subtracts one number from the first `length` lanes of each row. Block i of `blocks` is filled with the number of row
// i. `dst` has the pitch of `src`, and may be `src`.
__aicore__ inline void SubtractFromRows(const Floats& dst, const Rows<float>& src, const Floats& blocks, uint32_t rows,
                                        uint32_t length) {
  const uint32_t stride = src.PitchBlocks();
  if (stride == 1) {
    Sub(dst, src.data, blocks, rows * kBlockWords);
  } else if (stride > kMaxStrideBlocks || length > rows * kRepeatWords) {
    SetMaskCount();
    SetVectorMask<float, MaskMode::COUNTER>(0, length);
    for (uint32_t row = 0; row < rows; ++row) {
      Sub<float, false>(dst[row * src.pitch], src.Row(row), blocks[row * kBlockWords], MASK_PLACEHOLDER, 1,
                        BinaryRepeatParams(1, 1, 0, kRepeatBlocks, kRepeatBlocks, 0));
    }
    SetMaskNorm();
    ResetMask();
  } else {
    for (uint32_t row = 0; row < rows; row += kMaxRepeats) {
      for (uint32_t lane = 0; lane < length; lane += kRepeatWords) {
        Sub(dst[row * src.pitch + lane], src.Row(row)[lane], blocks[row * kBlockWords],
            uint64_t{ScalarMin(length - lane, kRepeatWords)}, static_cast<uint8_t>(ScalarMin(rows - row, kMaxRepeats)),
            BinaryRepeatParams(1, 1, 0, stride, stride, 1));
      }
    }
  }
  PipeBarrier<PIPE_V>();
}

__aicore__ inline void Exponentiate(const Floats& lanes, uint32_t count) {
  Exp(lanes, lanes, count);
  PipeBarrier<PIPE_V>();
}

// Adds `term` to `sum`, in one block, by Kahan's method: `excess` is what rounding has added to the sum so far, and
// starts as 0. Without it, a row with one peak would lose the thousands of tiny sums of its other chunks. It overwrites
// `term`, and takes one block of scratch.
__aicore__ inline void AddCompensated(const Floats& sum, const Floats& excess, const Floats& term, Scratch scratch) {
  const Floats next = scratch.Take<float>(kBlockWords);
  Sub(term, term, excess, kBlockWords);
  PipeBarrier<PIPE_V>();
  Add(next, sum, term, kBlockWords);
  PipeBarrier<PIPE_V>();
  Sub(excess, next, sum, kBlockWords);
  PipeBarrier<PIPE_V>();
  Sub(excess, excess, term, kBlockWords);
  DataCopy(sum, next, kBlockWords);
  PipeBarrier<PIPE_V>();
}

}  // namespace ascend_reduce::kernel::softmax
