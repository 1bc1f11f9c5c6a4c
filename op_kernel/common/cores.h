// Work across cores: who takes what, and how partial results change hands.
#pragma once

#include "basics.h"

namespace ascend_reduce::kernel {

struct Range {
  uint64_t begin;
  uint64_t end;
};

// Share `index` of `items` cut into `shares`. Sizes differ by at most one, and the larger come first, because the
// first cores start first.
__aicore__ inline Range ShareOf(uint64_t items, uint64_t shares, uint64_t index) {
  const uint64_t size = items / shares;
  const uint64_t larger = items % shares;
  const uint64_t begin = index * size + ScalarMin(index, larger);
  return {begin, begin + size + (index < larger ? 1 : 0)};
}

// This core's share when the first `cores` cores take part. It is empty for the others.
__aicore__ inline Range CoreShare(uint64_t items, uint32_t cores) {
  const auto core = static_cast<uint64_t>(AscendC::GetBlockIdx());
  return core < cores ? ShareOf(items, cores, core) : Range{0, 0};
}

// Partial results in the workspace: one slot for each part of a split axis. Every core writes its slots with CopyOut
// and calls Meet; then any core may read any slot with CopyIn.
class Exchange {
 public:
  // `slotBytes` is whole lines, so that the parts do not queue for one.
  __aicore__ Exchange(GM_ADDR workspace, uint64_t slotBytes) : workspace_(workspace), slotBytes_(slotBytes) {}

  __aicore__ GM_ADDR Slot(uint64_t part) const { return workspace_ + part * slotBytes_; }

  // Drains this core's pipes and waits for all cores, idle ones too. The plan must set `syncsCores`.
  __aicore__ static void Meet() { AscendC::SyncAll(); }

 private:
  GM_ADDR workspace_;
  uint64_t slotBytes_;
};

}  // namespace ascend_reduce::kernel
