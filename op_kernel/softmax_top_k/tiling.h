// What the planner tells the kernel of SoftmaxTopK. The input is [outer, length], and the outputs are [outer, k].
//
// The *terms* of a row are the elements that its softmax is over: the row of x, or with `renormalize` the chosen k.
#pragma once

#include "../arg_top_k/tiling.h"

namespace ascend_reduce {

// A tile has several rows only if it holds all their terms and values.
struct SoftmaxTiling {
  TILING_FIELD(uint64_t, length, "the terms of a row");
  TILING_FIELD(uint64_t, partLength, "the most terms of a row that go to one core");
  TILING_FIELD(uint32_t, parts, "the cores that share one row");
  TILING_FIELD(uint32_t, cores, "the cores that have work");
  TILING_FIELD(uint32_t, shareRows, "the rows are shared among the cores in groups of this many");
  TILING_FIELD(uint32_t, rows, "the rows of a tile");
  TILING_FIELD(uint32_t, termChunk, "the terms of each row in a tile");
  TILING_FIELD(uint32_t, valueChunk, "the values of each row in a tile");
  TILING_FIELD(uint32_t, loadPitch, "the elements from one row of terms to the next, as they are loaded");
  TILING_FIELD(bool, renormalize, "1 if the terms are the chosen values, 0 if they are the elements of x");
  TILING_FIELD(DoubleBufferSize, terms, "a tile of terms");
  TILING_FIELD(DoubleBufferSize, values, "the values that the selection has written");
  TILING_FIELD(DoubleBufferSize, output, "their probabilities");
  TILING_FIELD(BufferSize, termOffsets, "the byte offsets that move each row of terms onto a block");
  TILING_FIELD(BufferSize, firstValues, "the byte offset of each row's first value");
  TILING_FIELD(BufferSize, rowOffsets, "for each value, four times the number of its row");
  TILING_FIELD(BufferSize, scratch, "temporary results");

  // The lanes from one row of terms to the next, once they are floats that start on blocks.
  HOST_DEVICE uint32_t Pitch() const { return RoundUp(loadPitch, kBlockWords); }
  HOST_DEVICE bool SpreadsRows() const { return loadPitch != Pitch(); }
};

struct SoftmaxTopKTiling {
  TILING_FIELD(TopKTiling, selection, "");
  TILING_FIELD(SoftmaxTiling, softmax, "");
};

}  // namespace ascend_reduce
