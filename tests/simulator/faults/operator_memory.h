// An operator's arguments have roles: x is an input, y an output, and the workspace starts as garbage.
#pragma once

#include <future>

#include "ascend_sim/launch.h"
#include "example.h"

constexpr uint32_t kOutputs = 20;

// Launches kernel(rig, workspace) as an operator's. It takes another thread, because a kernel cannot launch one.
template <class Kernel>
void AsOperator(uint32_t cores, const Kernel& kernel) {
  using ascend_sim::Role;
  std::vector<uint8_t> x(256);
  std::vector<uint8_t> y(kOutputs * sizeof(float));
  std::vector<uint8_t> scratch(8192);
  ascend_sim::Launch launch;
  launch.blockDim = cores;
  launch.small = true;
  launch.memory = {{"x", x.data(), x.size(), Role::kInput},
                   {"y", y.data(), y.size(), Role::kOutput},
                   {"workspace", scratch.data(), scratch.size(), Role::kWorkspace}};
  launch.kernel = [&] {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    Rig rig(x.data(), y.data(), nullptr);
    GlobalTensor<float> workspace;
    workspace.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(scratch.data()));
    Fill(rig.a, 1);
    kernel(rig, workspace);
  };
  std::async(std::launch::async, [&] { ascend_sim::Run(launch, {}); }).get();
}

inline void WriteOutput(Rig& r, const LocalTensor<float>& from) {
  Drain();
  if (r.core == 0) DataCopyPad(r.y, from, Burst(kOutputs * sizeof(float)));
}

EXAMPLE(OutputTailNeverWritten, 1) {
  AsOperator(2, [&](Rig& on, GlobalTensor<float>& /*workspace*/) {
    if (fixed) return DataCopyPad(on.y[on.core * 10], on.a, Burst(40));
    DataCopy(on.y[on.core * 10], on.a, 10);  // fault: uninitialized
  });
}

EXAMPLE(WriteToAnInput, 1) {
  AsOperator(1, [&](Rig& on, GlobalTensor<float>& workspace) {
    DataCopy(fixed ? workspace : on.x, on.a, 8);  // fault: bad-parameter
    WriteOutput(on, on.a);
  });
}

EXAMPLE(WorkspaceSlotNeverWritten, 1) {
  AsOperator(3, [&](Rig& on, GlobalTensor<float>& workspace) {
    if (fixed || on.core != 1) DataCopy(workspace[on.core * 1020], on.a, 8);
    SyncAll();
    DataCopyPad(on.b, workspace, DataCopyExtParams{3, 32, 4048, 0, 0}, {});  // also
    Drain();
    if (on.core == 0) DataCopyPad(on.y, on.b, Burst(kOutputs * sizeof(float)));  // fault: uninitialized
  });
}

EXAMPLE(ReadBackMoreThanWasWritten, 1) {
  AsOperator(1, [&](Rig& on, GlobalTensor<float>& workspace) {
    DataCopyPad(workspace, on.a, Burst(20));
    Drain();
    DataCopy(on.b, workspace, 8);  // also
    Drain();
    on.b.GetValue(fixed ? 4 : 5);  // fault: uninitialized
    WriteOutput(on, on.a);
  });
}

EXAMPLE(WorkspaceTakenForZero, 1) {
  AsOperator(1, [&](Rig& on, GlobalTensor<float>& workspace) {
    if (fixed) workspace.SetValue(0, 0);
    workspace.GetValue(0);  // fault: uninitialized
    WriteOutput(on, on.a);
  });
}

EXAMPLE(AtomicsWithNoStartValue, 1) {
  AsOperator(2, [&](Rig& on, GlobalTensor<float>& /*workspace*/) {
    if (fixed) WriteOutput(on, on.a);
    SyncAll();
    SetAtomicMax<float>();
    DataCopyPad(on.y, on.a, Burst(kOutputs * sizeof(float)));  // fault: uninitialized
    SetAtomicNone();
  });
}
