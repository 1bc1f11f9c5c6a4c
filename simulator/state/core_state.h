// The state of one core: its memory, its registers and its position in the launch. The checker sees a core only through
// this class. machine/core.h adds what runs the core.
#pragma once

#include <optional>
#include <string>

#include "ascend_sim/launch.h"
#include "executor/local_memory.h"
#include "state/registers.h"
#include "state/report.h"

namespace ascend_sim {

// In a checked launch, garbage cannot reach a result. So only an unchecked launch needs the same garbage on every run.
inline bool RefillsGarbage(const Launch& launch, const Options& options) {
  return launch.repeatableGarbage && !options.check;
}

class CoreState {
 public:
  uint32_t Block() const { return block_; }
  // The number of instructions that this block has issued. It is also the number of the latest one.
  uint64_t Issued() const { return issued_; }
  Site LastSite() const { return lastSite_; }
  const Launch& GetLaunch() const { return *launch_; }
  const Options& GetOptions() const { return *options_; }

  LocalMemory& Memory() { return memory_; }
  // Makes the bytes of `region` present in the unified buffer, and returns the address of the buffer's first byte.
  const uint8_t* Read(const Region& region) { return memory_.Materialized(region.address, region.end); }
  // Describes bytes [begin, end) of the unified buffer for a report. It names the kernel's buffer that contains the
  // address `inside`, which is `begin` by default.
  std::string DescribeLocal(uint64_t begin, uint64_t end, std::optional<uint64_t> inside = {}) const;

  // Throws a Fault for the instruction that is being built, which has not been issued yet.
  [[noreturn, gnu::cold]] void Fail(FaultKind kind, Op op, Site site, const std::string& headline,
                                    const std::string& help, const std::string& place = {}) const;
  [[noreturn, gnu::cold]] void Fail(const Report& report) const;

  Registers registers;
  Flags flags;
  IssuePoint flagSet[kEvents][kFlagsPerEvent];  // Where each flag was set. It is valid while the flag is raised.
  Buffers buffers;
  Buffer buffer[kMaxBuffers];  // The first buffers.count entries are valid.

 protected:
  void Reset(const Launch& launch, const Options& options, uint32_t block);
  [[gnu::always_inline]] void Count(const Site& site) {
    lastSite_ = CopySite(site);
    ++issued_;
  }
  // Throws a Fault if the kernel has left a flag raised or a mode switched on.
  void RequireNoLeaks() const;

 private:
  const Launch* launch_ = nullptr;
  const Options* options_ = nullptr;
  uint32_t block_ = 0;
  uint64_t issued_ = 0;
  Site lastSite_;
  LocalMemory memory_;
};

}  // namespace ascend_sim
