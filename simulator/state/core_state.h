// The state of one core: its memory, its registers and its position in the launch. The checker sees a core only through
// this class. machine/core.h adds what runs the core.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ascend_sim/launch.h"
#include "ascend_sim/pointers.h"
#include "executor/local_memory.h"
#include "state/call_chains.h"
#include "state/fault_log.h"
#include "state/loop_watch.h"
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
  // Returns the line of the latest instruction, or that of the entry function if there has been none.
  Site LastSite() const { return issued_ != 0 || entry == nullptr ? lastSite_ : Site{"", 0, NumberOf({entry + 1})}; }
  const Launch& GetLaunch() const { return *launch_; }
  const Options& GetOptions() const { return *options_; }

  LocalMemory& Memory() { return memory_; }
  // Makes the bytes of `region` present in the unified buffer, and returns the address of the buffer's first byte.
  const uint8_t* Read(const Region& region) { return memory_.Materialized(region.address, region.end); }
  // Describes bytes [begin, end) of the unified buffer for a report. It names the kernel's buffer that contains the
  // address `inside`, which is `begin` by default.
  std::string DescribeLocal(uint64_t begin, uint64_t end, std::optional<uint64_t> inside = {}) const;

  // Returns a number for the region's first byte that stays the same if its argument moves. LoopWatch works with these.
  uint64_t WatchKey(const Region& region) const {
    if (region.space == Space::kLocal) return region.address;
    return (uint64_t{region.allocation + 1U} << 48) + region.address -
           reinterpret_cast<uint64_t>(launch_->memory[region.allocation].data);
  }

  bool InStack(const volatile void* address) const {
    return reinterpret_cast<uint64_t>(stackTop_) - reinterpret_cast<uint64_t>(address) <= kStackAlignment;
  }
  uint64_t StackDepth() const { return stackTop_ - reinterpret_cast<const char*>(callFrame); }

  // Returns `site` with the callers of the Ascend C call that is in progress.
  Site WithCallers(Site site) const {
    site.callers = chains_.Find(callFrame, outermostFrame_);
    return site;
  }

  // In the three pairs below, the first form is for the instruction that is being built, which has not been issued yet.

  // Throws a Fault, which ends the launch. It is for the kinds that are fatal.
  [[noreturn, gnu::cold]] void Fail(FaultKind kind, Op op, Site site, const std::string& headline,
                                    const std::string& help, const std::string& place = {}) const;
  [[noreturn, gnu::cold]] void Fail(const Report& report) const;

  // Logs a fault of any other kind. The kernel goes on.
  [[gnu::cold]] void Record(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                            const std::string& place = {});
  [[gnu::cold]] void Record(const Report& report);
  // Logs a warning. It is for a rule of the vendor's documents that the vendor's own kernels break.
  [[gnu::cold]] void Warn(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                          const std::string& place = {});
  [[gnu::cold]] void Warn(const Report& report);

  // A faster Record, for a fault that may occur in every instruction. See FaultLog::Add.
  template <class MakeReport>
  void Record(FaultKind kind, const Site& early, const Site& late, const MakeReport& makeReport) {
    faults.Add({kind, early, late}, issued_, [&] { return WithModeHelp(makeReport()); });
  }

  const char* entry = nullptr;       // the address of a user's entry function
  const Frame* callFrame = nullptr;  // of the library's function that the kernel has called last
  FaultLog faults;                   // since the scheduler last collected them
  uint64_t round = 0;                // the scheduler's round, counted from 1
  LoopWatch loop;
  Registers registers;
  Flags flags;
  IssuePoint flagSet[kEvents][kFlagsPerEvent];  // Where each flag was set. It is valid while the flag is raised.
  // The sets of flags that were already raised, oldest first.
  struct ExtraSet {
    Event event;
    int32_t id;
    IssuePoint point;
  };
  std::vector<ExtraSet> extraSets;
  // A test of the tiling key that has failed, while none has succeeded and nothing has been written since.
  std::optional<IssuePoint> untakenKey;
  bool keyTaken = false;
  std::vector<Local> pointedAt;                   // the buffers that plain pointers may access; the latest comes last
  std::optional<uint16_t> lastPointedAllocation;  // that a plain pointer has accessed outside the windows
  Buffers buffers;
  Buffer buffer[kMaxBuffers];  // The first buffers.count entries are valid.

 protected:
  void Reset(const Launch& launch, const Options& options, uint32_t block, const char* stackTop);
  [[gnu::always_inline]] void Count(const Site& site) {
    lastSite_ = CopySite(site);
    ++issued_;
  }
  // A call chain ends below this frame, which is that of the function that calls the kernel.
  void SetOutermostFrame(const void* frame) { outermostFrame_ = static_cast<const char*>(frame); }
  // Gives the latest instruction the callers of the Ascend C call that is in progress.
  [[gnu::always_inline]] void FindCallers(const Instruction& instruction) {
    instruction.site.callers = chains_.Find(callFrame, outermostFrame_);
  }
  // Records a fault for each flag that the kernel has left raised, and each mode that it has left switched on.
  void RecordLeaks();

 private:
  Report ForNextInstruction(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                            const std::string& place) const;
  Report WithModeHelp(Report report) const;

  const Launch* launch_ = nullptr;
  const Options* options_ = nullptr;
  uint32_t block_ = 0;
  uint64_t issued_ = 0;
  Site lastSite_;
  LocalMemory memory_;
  const char* stackTop_ = nullptr;
  const char* outermostFrame_ = nullptr;
  mutable CallChainCache chains_;
};

}  // namespace ascend_sim
