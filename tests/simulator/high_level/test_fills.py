"""Fills of global memory share their staging memory, and do not wait for each other."""

import numpy as np
import pytest

import ascend_reduce as ar

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void fills(__gm__ float* x, uint32_t count, bool isOutput, bool waits) {
  TPipe pipe;
  GlobalTensor<float> first, second;
  first.SetGlobalBuffer(x);
  second.SetGlobalBuffer(x + count);
  isOutput ? InitOutput(first, count, 2.0f) : Fill(first, count, 2.0f);
  if (waits) SetFlag<HardEvent::MTE3_V>(EVENT_ID0), WaitFlag<HardEvent::MTE3_V>(EVENT_ID0);
  isOutput ? InitOutput(second, count, -1.0f) : InitGlobalMemory(second, count, -1.0f);
}
"""


@pytest.mark.parametrize("is_output", [False, True])
@pytest.mark.parametrize("count", [5, 40_001])
def test_two_fills(tmp_path_factory, count, is_output):
    source = tmp_path_factory.getbasetemp() / "fills.cpp"
    source.write_text(SOURCE)
    kernel, x = ar.sim.build(source), np.zeros(2 * count + 1, np.float32)
    kernel.launch(1, x, count, is_output, True)
    assert x.tolist() == [2] * count + [-1] * count + [0]
    with pytest.raises(ar.KernelFault) as fault:
        kernel.launch(1, x, count, is_output, False)
    assert (fault.value.kind, fault.value.line) == ("pipe-race", 10)
