// The scratch that SumRows takes, in bytes. It also covers every call with fewer or shorter rows.
#pragma once

#include "../shared/tiling_field.h"

namespace ascend_reduce {

HOST_DEVICE uint32_t SumRowsScratch(uint32_t rows, uint32_t length) {
  uint32_t bytes = Padded(uint64_t{rows} * kBlockBytes);
  for (; length > kRepeatWords; length /= kBlockWords)
    bytes += Padded(uint64_t{rows} * length / kBlockWords * kWordBytes);
  return bytes;
}

}  // namespace ascend_reduce
