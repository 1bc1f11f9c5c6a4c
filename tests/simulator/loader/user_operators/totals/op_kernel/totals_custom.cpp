#include "kernel_operator.h"
#include "totals_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void totals_custom(GM_ADDR xs, GM_ADDR start, GM_ADDR ys, GM_ADDR /*workspace*/,
                                                    GM_ADDR tiling) {
  GET_TILING_DATA_WITH_STRUCT(TotalsTiling, data, tiling);
  ascendc_assert(data.hasStart == (start != nullptr));
  const ListTensorDesc inputs(xs);
  const ListTensorDesc outputs(ys);
  for (uint32_t i = 0; i < inputs.GetSize(); ++i) {
    int32_t total = data.hasStart ? ReadGmByPassDCache(reinterpret_cast<__gm__ DTYPE_START*>(start)) : 0;
    for (int64_t j = 0; j < data.sizes[i]; ++j) total += ReadGmByPassDCache(inputs.GetDataPtr<DTYPE_XS>(i) + j);
    WriteGmByPassDCache(outputs.GetDataPtr<DTYPE_YS>(i), total);
  }
}
