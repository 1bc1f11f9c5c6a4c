// Numbers the bytes of a launch's global memory from 0. Unlike the host's addresses, these numbers are the same on
// every run.
#pragma once

#include <string>
#include <vector>

#include "checker/geometry/regions.h"
#include "state/report.h"

namespace ascend_sim::checker {

// Inputs get no numbers. Nothing writes them, so they are part of no race and hold no garbage. Each allocation starts
// on a new cache line, as it does on a device.
class AddressSpace {
 public:
  void Reset(const Launch& launch) {
    constexpr uint64_t kAlignment = 4096;
    memory_ = &launch.memory;
    starts_.clear();
    uint64_t next = 0;
    for (const Allocation& allocation : launch.memory) {
      starts_.push_back(next);
      if (allocation.role != Role::kInput) next += (allocation.bytes + kAlignment - 1) / kAlignment * kAlignment;
    }
  }

  uint16_t Count() const { return static_cast<uint16_t>(starts_.size()); }
  const Allocation& Get(uint16_t allocation) const { return (*memory_)[allocation]; }
  Range Whole(uint16_t allocation) const { return {starts_[allocation], starts_[allocation] + Get(allocation).bytes}; }

  uint64_t FromHost(uint16_t allocation, uint64_t address) const { return address - Shift(allocation); }
  uint64_t ToHost(uint16_t allocation, uint64_t address) const { return address + Shift(allocation); }

  Region FromHost(Region region) const {
    region.address = FromHost(region.allocation, region.address);
    region.end = FromHost(region.allocation, region.end);
    return region;
  }

  std::string Describe(uint16_t allocation, Range bytes) const {
    bytes = bytes & Whole(allocation);
    return DescribeGlobal(Get(allocation), ToHost(allocation, bytes.begin), ToHost(allocation, bytes.end));
  }

 private:
  uint64_t Shift(uint16_t allocation) const {
    return reinterpret_cast<uint64_t>(Get(allocation).data) - starts_[allocation];
  }

  const std::vector<Allocation>* memory_ = nullptr;
  std::vector<uint64_t> starts_;
};

}  // namespace ascend_sim::checker
