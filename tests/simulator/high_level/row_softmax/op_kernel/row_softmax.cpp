#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void row_softmax(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/, GM_ADDR tilingData) {
  GET_TILING_DATA(data, tilingData);
  const SoftMaxTiling& tiling = data.softmax;
  TPipe pipe;
  TBuf<> rowsBuffer;
  TBuf<> scratch;
  pipe.InitBuffer(rowsBuffer, tiling.srcSize * sizeof(float));
  pipe.InitBuffer(scratch, data.scratchBytes);
  GlobalTensor<float> input;
  GlobalTensor<float> output;
  input.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
  output.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));

  LocalTensor<float> rows = rowsBuffer.Get<float>();
  rows.SetShapeInfo(ShapeInfo(ASCENDC_SHAPE(2, tiling.srcM, tiling.srcK)));
  DataCopy(rows, input, tiling.srcSize);
  PipeBarrier<PIPE_ALL>();
  SoftMax(rows, rows, scratch.Get<uint8_t>(), tiling);
  PipeBarrier<PIPE_ALL>();
  DataCopy(output, rows, tiling.srcSize);
}
