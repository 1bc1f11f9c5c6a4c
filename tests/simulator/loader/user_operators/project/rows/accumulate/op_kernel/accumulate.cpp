#include "../row_utils/row_loops.h"
#include "accumulate_key.h"

template <int kFactor>
__global__ __aicore__ void accumulate(GM_ADDR state, GM_ADDR x, GM_ADDR /*length*/, GM_ADDR newState, GM_ADDR y,
                                      GM_ADDR facts, GM_ADDR workspace, GM_ADDR tiling) {
  if (workspace == nullptr || AscendC::GetUserWorkspace(workspace) == nullptr) return;
  GET_TILING_DATA(data, tiling);
  AddTo(newState, state, x, kFactor, data.count);
  if (!data.skipsY) AddTo(y, x, x, 1, data.count);
  if (data.writesX) View(x).SetValue(0, -1);
  for (uint32_t i = 0; i < data.facts.count; ++i) View(facts).SetValue(i, data.facts.values[i]);
}
