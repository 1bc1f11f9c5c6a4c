#include "echo_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

template <class T>
__aicore__ inline T Read(GM_ADDR memory, uint32_t index) {
  return reinterpret_cast<__gm__ T*>(memory)[index];
}

template <class T>
__aicore__ inline void Write(GM_ADDR memory, uint32_t index, T value) {
  reinterpret_cast<__gm__ T*>(memory)[index] = value;
}

extern "C" __global__ __aicore__ void echo(GM_ADDR state, GM_ADDR /*bias*/, GM_ADDR /*integers*/, GM_ADDR /*reals*/,
                                           GM_ADDR /*flags*/, GM_ADDR step, GM_ADDR steps, GM_ADDR list,
                                           GM_ADDR stateOut, GM_ADDR seen, GM_ADDR copy, GM_ADDR part, GM_ADDR shapes,
                                           GM_ADDR /*workspace*/, GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(EchoTiling, data, tiling);
  for (uint32_t i = 0; i < data.count; ++i) Write(seen, i, data.seen[i]);
  Write<float>(seen, data.count, Read<int32_t>(steps, 1));
  Write(seen, data.count + 1, *ListTensorDesc(list).GetDataPtr<float>(1));
  Write<float>(seen, data.count + 2, copy != nullptr);
  for (uint32_t i = 0; i < data.stateSize; ++i) Write(stateOut, i, Read<float>(state, i) + Read<float>(step, 0));
  Write(part, 0, 0.0F);
  Write<uint64_t>(shapes, 0, 1);
  Write<uint64_t>(shapes, 1, 1);
}
