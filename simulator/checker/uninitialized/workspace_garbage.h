// Remembers the garbage that cores have copied to the workspace. That is no fault: a core often stores a whole block,
// of which only one lane is read back.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <new>

#include "arch/region.h"
#include "ascend_sim/launch.h"

namespace ascend_sim::checker {

class WorkspaceGarbage {
 public:
  void Start(const Launch& launch) {
    launch_ = &launch;
    bits_.reset();
    any_ = false;
    allocation_ = kNone;
    for (size_t i = 0; i < launch.memory.size(); ++i) {
      const Allocation& allocation = launch.memory[i];
      const auto offset = reinterpret_cast<uintptr_t>(launch.workspace) - reinterpret_cast<uintptr_t>(allocation.data);
      if (offset < allocation.bytes && (allocation.role == Role::kWorkspace || allocation.role == Role::kGeneral))
        allocation_ = i;
    }
  }

  bool IsWorkspace(const Region& region) const { return region.allocation == allocation_; }
  // Returns false only if the region holds no garbage that was stored.
  bool MayHold(const Region& region) const { return any_.load(std::memory_order_acquire) && IsWorkspace(region); }

  // Returns the garbage bits of the workspace's byte at this address of the host. Those of the next bytes follow them.
  // Cores that use the same byte at the same time have a race.
  uint8_t* BitsAt(uint64_t host) {
    const Allocation& workspace = launch_->memory[allocation_];
    if (!any_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      // calloc takes no memory for the pages that are never touched.
      if (!bits_) bits_.reset(static_cast<uint8_t*>(std::calloc(workspace.bytes, 1)));
      if (!bits_) throw std::bad_alloc();
      any_.store(true, std::memory_order_release);
    }
    return bits_.get() + (host - reinterpret_cast<uint64_t>(workspace.data));
  }

 private:
  static constexpr size_t kNone = SIZE_MAX;

  const Launch* launch_ = nullptr;
  size_t allocation_ = kNone;
  std::mutex mutex_;
  std::atomic<bool> any_{false};
  std::unique_ptr<uint8_t, decltype(&std::free)> bits_{nullptr, &std::free};
};

}  // namespace ascend_sim::checker
