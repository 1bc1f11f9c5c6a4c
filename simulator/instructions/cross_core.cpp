// The calls with which cores wait for each other.
#include "ascend_sim/cross_core.h"

#include "instructions/call.h"

namespace ascend_sim {
namespace {

// Checks that the launch lets every block run at the same time. `call` is the name that the report uses.
void RequireAllRunning(const InstructionBuilder& builder, const char* call) {
  Core& core = builder.core;
  const uint32_t cores = core.GetOptions().chip.cores;
  if (core.GetLaunch().blockDim > cores) {
    builder.Fail(FaultKind::kDeadlock,
                 Text(call, " waits for more blocks than the chip's ", cores, " cores can run at once"),
                 "start no more blocks than there are vector cores.");
  }
  if (core.GetLaunch().batchMode || core.GetLaunch().blockDim == 1) return;
  core.Warn(
      FaultKind::kDeadlock, builder.instruction.op, builder.instruction.site,
      Text(call, " in an operator that does not use the batch schedule mode"),
      "call context->SetScheduleMode(1) in the tiling function. Without it, the blocks need not start together, so the "
      "kernel can hang when another stream runs such a kernel too.");
}

void RequireMixedType(const InstructionBuilder& builder, const char* call) {
  if (builder.core.registers.maySyncAll) return;
  builder.Fail(FaultKind::kDeadlock, Text(call, " in a kernel of type KERNEL_TYPE_AIV_ONLY"),
               "declare KERNEL_TYPE_MIX_AIV_1_0, which sets up the barrier's hardware.");
}

CrossCoreFlags::Flag& FlagOf(InstructionBuilder& builder, int64_t id) {
  builder.RequireRange("the cross-core flag's id", id, 0, CrossCoreFlags::kFlags - 1);
  builder.instruction.flag = static_cast<uint8_t>(id);
  return builder.core.CrossCore().Of(builder.core.Block(), id);
}

}  // namespace

void SyncAll(Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kSyncAll, site);
    RequireAllRunning(builder, "SyncAll");
    RequireMixedType(builder, "SyncAll");
    core.Issue(builder.instruction);
    core.Pause(StopReason::kAtBarrier, builder.instruction);
  });
}

void CrossCoreSet(uint32_t mode, Pipe pipe, int64_t id, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kCrossCoreSet, site);
    if (mode > static_cast<uint32_t>(CrossCoreMode::kPair)) {
      builder.Fail(FaultKind::kBadParameter,
                   Text("a cross-core flag in mode ", mode, " is for the cube core, which is not simulated"),
                   "between vector cores, use mode 0 or 1.");
    }
    if (mode == static_cast<uint32_t>(CrossCoreMode::kAll)) RequireAllRunning(builder, "CrossCoreSetFlag");
    RequireMixedType(builder, "CrossCoreSetFlag");
    CrossCoreFlags::Flag& flag = FlagOf(builder, id);
    if (flag.open.size() == CrossCoreFlags::kMaxCount) {
      builder.Fail(
          FaultKind::kDeadlock,
          Text("cross-core flag ", id, " is set more than ", CrossCoreFlags::kMaxCount, " times with no wait between"),
          "its counter has 4 bits, and overflows. Wait for the flag sooner, or use several flags.");
    }
    builder.instruction.pipe = pipe;
    builder.instruction.mode = static_cast<uint8_t>(mode);
    core.Issue(builder.instruction);
    flag.open.push_back(
        {static_cast<CrossCoreMode>(mode), flag.sets[mode].size(), {core.WithCallers(site), core.Issued()}});
    flag.sets[mode].push_back(core.Checker() != nullptr ? core.Checker()->MakeRelease(pipe) : nullptr);
  });
}

void CrossCoreWait(int64_t id, Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kCrossCoreWait, site);
    CrossCoreFlags::Flag& flag = FlagOf(builder, id);
    if (flag.open.empty()) {
      builder.Fail(FaultKind::kDeadlock, Text("a wait for cross-core flag ", id, ", which this core has not set"),
                   "every core that takes part must call CrossCoreSetFlag first, also the one that waits.");
    }
    builder.instruction.mode = static_cast<uint8_t>(flag.open.front().mode);
    core.Issue(builder.instruction);
    core.Pause(StopReason::kAtCrossCoreFlag, builder.instruction);
    flag.open.erase(flag.open.begin());
  });
}

bool TilingKeyIs(uint64_t key, Site site) {
  return OnCore([&](Core& core) {
    const bool taken = key == core.GetLaunch().tilingKey;
    core.keyTaken = core.keyTaken || taken;
    core.untakenKey = core.keyTaken ? std::nullopt : std::optional(IssuePoint{site, core.Issued() + 1});
    return taken;
  });
}

}  // namespace ascend_sim
