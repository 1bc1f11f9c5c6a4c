// The buffers of IndexedOutput.
#pragma once

#include "tiling_field.h"

namespace ascend_reduce {

// Up to this length of the axis, an index fits an int32.
constexpr uint64_t kMaxInt32Length = uint64_t{1} << 31U;

struct OutputBuffers {
  TILING_FIELD(BufferSize, values, "the values on their way to global memory");
  TILING_FIELD(BufferSize, indices, "their indices");
};

// 64-bit values are put together 64 at a time.
HOST_DEVICE OutputBuffers SizeOutput(uint64_t count, uint32_t valueBytes, uint32_t indexBytes) {
  return {{Padded(RoundUp(count, kRepeatWords) * valueBytes)}, {Padded(count * indexBytes)}};
}

}  // namespace ascend_reduce
