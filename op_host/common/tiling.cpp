#include "tiling.h"

#include "tiling/platform/platform_ascendc.h"

namespace ascend_reduce {
namespace {

// All blocks of a kernel that calls SyncAll must start at the same time. Otherwise two streams can deadlock.
constexpr uint32_t kScheduleAllAtOnce = 1;

}  // namespace

Chip ReadChip(const gert::TilingContext& context) {
  const platform_ascendc::PlatformAscendC platform(context.GetPlatformInfo());
  uint64_t ubBytes = 0;
  platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
  return {platform.GetCoreNumAiv(), static_cast<uint32_t>(ubBytes)};
}

ForcedStrategy& StrategyForTests() {
  static ForcedStrategy forced;
  return forced;
}

bool CheckStrategy(const LaunchPlan& launch, Verdict* verdict) {
  const ForcedStrategy& forced = StrategyForTests();
  if (!forced.IsSet())
    return !launch.strategy.empty() || Refuse(verdict, ErrorKind::kValue, "no strategy fits this chip");
  return launch.strategy == forced.Name() ||
         Refuse(verdict, ErrorKind::kValue, "the forced strategy " + forced.Name() + " cannot serve this call");
}

ge::graphStatus SetLaunch(gert::TilingContext* context, const LaunchPlan& launch) {
  size_t* workspace = context->GetWorkspaceSizes(1);
  if (workspace == nullptr) return ge::GRAPH_FAILED;
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const bool needsWorkspace = launch.workspaceBytes > 0 || launch.syncsCores;
  *workspace = needsWorkspace ? platform.GetLibApiWorkSpaceSize() + launch.workspaceBytes : 0;
  const bool set = context->SetBlockDim(launch.blockDim) == ge::GRAPH_SUCCESS &&
                   context->SetTilingKey(launch.tilingKey) == ge::GRAPH_SUCCESS &&
                   (!launch.syncsCores || context->SetScheduleMode(kScheduleAllAtOnce) == ge::GRAPH_SUCCESS);
  return set ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

}  // namespace ascend_reduce
