// The kernel of a whole operator, y = max(x, 0). PLANT_A_BUG makes it write whole blocks, past the end of y.
#include "kernel_operator.h"
#include "relu_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void relu_custom(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ReluTiling);
  GET_TILING_DATA(plan, tiling);
  GlobalTensor<DTYPE_X> input;
  GlobalTensor<DTYPE_Y> output;
  input.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(x));
  output.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y));
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inbound;
  TQue<TPosition::VECOUT, 1> outbound;
  pipe.InitBuffer(inbound, 2, plan.tileLength * sizeof(DTYPE_X));
  pipe.InitBuffer(outbound, 2, plan.tileLength * sizeof(DTYPE_Y));

  const uint64_t first = GetBlockIdx() * plan.lengthPerCore;
  for (uint64_t at = first; at < first + plan.lengthPerCore && at < plan.length; at += plan.tileLength) {
    const uint32_t count = plan.length - at < plan.tileLength ? plan.length - at : plan.tileLength;
    const DataCopyExtParams exactly(1, count * sizeof(DTYPE_X), 0, 0, 0);
    LocalTensor<DTYPE_X> tile = inbound.AllocTensor<DTYPE_X>();
    DataCopyPad(tile, input[at], exactly, {});
    inbound.EnQue(tile);

    tile = inbound.DeQue<DTYPE_X>();
    LocalTensor<DTYPE_Y> result = outbound.AllocTensor<DTYPE_Y>();
    Relu(result, tile, count);
    inbound.FreeTensor(tile);
    outbound.EnQue(result);

    result = outbound.DeQue<DTYPE_Y>();
#ifdef PLANT_A_BUG
    DataCopy(output[at], result, (count + 15) / 16 * 16);
#else
    DataCopyPad(output[at], result, exactly);
#endif
    outbound.FreeTensor(result);
  }
}
