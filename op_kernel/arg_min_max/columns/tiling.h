// The part of ArgMinMax's tiling that the searches by columns use.
#pragma once

#include "../../common/shared/tiling_field.h"

namespace ascend_reduce {

struct RunningArgMaxBuffers {
  TILING_FIELD(BufferSize, keys, "each lane's best key so far");
  TILING_FIELD(BufferSize, values, "its value, for the types whose values differ from their keys");
  TILING_FIELD(BufferSize, steps, "the step that it came from");
};

struct ColumnArgReduceBuffers {
  TILING_FIELD(BufferSize, laneOffsets, "the byte offset of each lane's own key");
  TILING_FIELD(BufferSize, gatherOffsets, "the byte offsets that rearrange a tile into [rows, outputs]");
};

// A step has alignedRows x gatheredRows positions of the axis.
struct ColumnsTiling {
  TILING_FIELD(uint32_t, positionPitch, "the lanes from one position of the axis to the next");
  TILING_FIELD(uint32_t, alignedRows, "the rows of a step that start on blocks, and are reduced where they lie");
  TILING_FIELD(uint32_t, gatheredRows, "the rows that are left after that, and are reduced after a Gather");
  TILING_FIELD(uint32_t, stepsPerLoad, "the steps in one copy");
  TILING_FIELD(uint8_t, stepShift, "the low bits of a packed index, which hold an offset in the tile");
  TILING_FIELD(bool, triesSingleCompare, "1 if NaN and zeros are looked for only in the results");
  TILING_FIELD(RunningArgMaxBuffers, running, "");
  TILING_FIELD(ColumnArgReduceBuffers, reduce, "");
};

}  // namespace ascend_reduce
