// A test in the form of CANN's CPU tests. CMakeLists.txt builds it against the simulator.
#include <algorithm>
#include <cstdio>

#include "tikicpulib.h"

extern "C" __global__ __aicore__ void add(__gm__ half* x, __gm__ half* y, __gm__ half* z, uint64_t length);

int main() {
  constexpr uint64_t kLength = 10000;
  auto* x = static_cast<half*>(AscendC::GmAlloc(kLength * sizeof(half)));
  auto* z = static_cast<half*>(AscendC::GmAlloc(kLength * sizeof(half)));
  std::fill_n(x, kLength, 1.5F);

  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(add, 4, x, x, z, kLength);
  const bool adds = std::count(z, z + kLength, 3.0F) == kLength;

  bool overrunIsCaught = false;
  try {
    ICPU_RUN_KF(add, 4, x, x, z, kLength + 1);
  } catch (const ascend_sim::Fault& fault) {
    std::puts(fault.what());
    overrunIsCaught = fault.kind == ascend_sim::FaultKind::kOutOfBounds;
  }

  AscendC::GmFree(x);
  AscendC::GmFree(z);
  return adds && overrunIsCaught ? 0 : 1;
}
