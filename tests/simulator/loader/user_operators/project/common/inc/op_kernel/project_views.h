// Kernel code that all the project's operators share.
#pragma once

#include "kernel_operator.h"

__aicore__ inline AscendC::GlobalTensor<int32_t> View(GM_ADDR address) {
  AscendC::GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(address));
  return tensor;
}
