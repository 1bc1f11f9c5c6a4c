// All the examples behind one entry, so that they compile once.
#include "core_races.h"
#include "garbage.h"
#include "limits_and_leaks.h"
#include "operator_memory.h"
#include "pipe_races.h"
#include "wrong_results.h"

extern "C" __global__ __aicore__ void example(GM_ADDR x, GM_ADDR y, GM_ADDR failedLine, int32_t index, int32_t fixed) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
  Rig rig(x, y, failedLine);
  examples[index](rig, fixed != 0);
}
