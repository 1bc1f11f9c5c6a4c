// Small kernels that the tests launch by name, with arguments of their own choice. named_kernels.py reads this file.
#include "named.h"

#include "many_faults.h"
#include "plain_pointers.h"
#include "waits.h"

extern "C" __global__ __aicore__ void named(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, uint32_t index, uint32_t n) {
  Arguments arguments(x, y, workspace, n);
  kernels[index](arguments);
}
