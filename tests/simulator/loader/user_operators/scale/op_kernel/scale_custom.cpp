#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void scale_custom(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  static_assert((ORIG_DTYPE_X == DT_FLOAT16) == (sizeof(DTYPE_X) == 2));
  GET_TILING_DATA(data, tiling);
  GlobalTensor<DTYPE_X> from;
  GlobalTensor<DTYPE_Y> to;
  from.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
  to.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y));
  const LocalTensor<DTYPE_X> tile(TPosition::VECCALC, 0, data.count);
  DataCopyExtParams all(1, data.count * sizeof(DTYPE_X), 0, 0, 0);
  DataCopyPad(tile, from, all, {});
  PipeBarrier<PIPE_ALL>();
  Muls(tile, tile, static_cast<DTYPE_X>(data.factors[1]), data.count);
  PipeBarrier<PIPE_ALL>();
  if (TILING_KEY_IS(1)) all.blockLen -= sizeof(DTYPE_X);
  DataCopyPad(to, tile, all);
}
