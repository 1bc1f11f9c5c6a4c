#include "checker/races/core_races.h"

namespace ascend_sim::checker {
namespace {

// Returns the bytes that an access can affect. For a write through the scalar cache, that is its whole cache line.
Region AffectedRegion(const Access& access) {
  return access.cached && access.write ? DenseRegion(access.region, WholeCacheLines(BoundsOf(access.region)))
                                       : access.region;
}

}  // namespace

void CoreRaces::Start(const Launch& launch, FaultLog& /*faults*/) {
  launch_ = &launch;
  cores_ = launch.blockDim;
  addresses_.Reset(launch);
  if (logs_.size() < cores_) logs_.resize(cores_);
  globalFlags_.Reset();
  written_.Clear();
}

void CoreRaces::AtBarrier() {
  if (!logs_[0].atBarrier) return;  // The mutator has hidden this SyncAll.
  CompareCores();
  CompareCaches(&CoreLog::unflushed);
  CompareCaches(&CoreLog::cache);
  KeepWrites();
  globalFlags_.Reset();
  for (uint32_t core = 0; core < cores_; ++core) {
    logs_[core].accesses.clear();
    logs_[core].unflushed = logs_[core].cache.Changed();
    logs_[core].atBarrier = false;
  }
}

void CoreRaces::AtEnd() {
  CompareCores();
  CompareCaches(&CoreLog::unflushed);
  KeepWrites();
  for (uint16_t i = 0; i < addresses_.Count(); ++i) {
    if (addresses_.Get(i).role == Role::kOutput) RequireWritten(i);
  }
}

// Comparing all pairs of accesses would be slow. So this goes through the cores in order, and keeps a set of the bytes
// that earlier cores have written. Only an access that touches this set is compared with other accesses one by one. A
// second pass, in reverse order, finds the reads that race with a later core's write.
void CoreRaces::CompareCores() {
  if (cores_ == 1) return;
  uint32_t atomics = 0;
  bool reads = false;
  for (uint32_t core = 0; core < cores_; ++core) {
    for (const Access& access : logs_[core].accesses) {
      if (access.atomic != Atomic::kNone) atomics |= 1U << static_cast<int>(access.atomic);
      reads = reads || !access.write;
    }
  }
  mixedAtomics_ = (atomics & (atomics - 1)) != 0;
  for (const bool backwards : {false, true}) {
    if (backwards && !reads) return;
    plain_.Clear();
    atomic_.Clear();
    for (uint32_t i = 0; i < cores_; ++i) CompareWithEarlier(backwards ? cores_ - 1 - i : i, backwards);
  }
}

void CoreRaces::CompareWithEarlier(uint32_t core, bool backwards) {
  for (const Access& access : logs_[core].accesses) {
    if (backwards && access.write) continue;
    const Region affected = AffectedRegion(access);
    const bool commutes = access.atomic != Atomic::kNone && !mixedAtomics_;
    if (!plain_.Common(affected).Empty() || (!commutes && !atomic_.Common(affected).Empty()))
      RequireNoRace(core, access);
  }
  for (const Access& access : logs_[core].accesses) {
    if (access.write) (access.atomic == Atomic::kNone ? plain_ : atomic_).Add(AffectedRegion(access));
  }
}

void CoreRaces::RequireNoRace(uint32_t core, const Access& access) {
  const Region affected = AffectedRegion(access);
  for (uint32_t otherCore = 0; otherCore < cores_; ++otherCore) {
    if (otherCore == core) continue;
    for (const Access& other : logs_[otherCore].accesses) {
      if (!other.write || Commute(access, other) || !BoundsOverlap(affected, AffectedRegion(other))) continue;
      Range bytes = SharedBytes(access.region, other.region, scratch_);
      const bool onlyLine = bytes.Empty();
      if (onlyLine && access.write) bytes = SharedBytes(affected, AffectedRegion(other), scratch_);
      if (bytes.Empty() || (!onlyLine && globalFlags_.Polled(bytes))) continue;
      if (globalFlags_.Orders(core, access, otherCore, other) || globalFlags_.Orders(otherCore, other, core, access))
        continue;
      Fail(core, access, otherCore, other, bytes, onlyLine);
    }
  }
}

// SyncAll does not empty a scalar cache or write it back. So the cached lines of each core are compared with the other
// cores' accesses. If any core has polled, a line may have been loaded or flushed at a safe moment, so nothing is
// reported.
void CoreRaces::CompareCaches(ScalarCache CoreLog::* lines) {
  if (globalFlags_.AnyPolled()) return;
  for (uint32_t owner = 0; owner < cores_; ++owner) {
    ScalarCache& cache = logs_[owner].*lines;
    for (uint32_t core = 0; core < cores_ && !cache.Empty(); ++core) {
      if (core == owner) continue;
      for (const Access& access : logs_[core].accesses) {
        if (const auto conflict = cache.OnUncachedAccess(access, core)) Fail(*conflict);
      }
    }
  }
}

void CoreRaces::KeepWrites() {
  for (uint32_t core = 0; core < cores_; ++core) {
    for (const Access& access : logs_[core].accesses) {
      if (access.write && StartsAsGarbage(addresses_.Get(access.region.allocation).role)) written_.Add(access.region);
      if (launch_->used) ReportUse(access);
    }
  }
}

void CoreRaces::ReportUse(const Access& access) const {
  const Use use = !access.write ? Use::kRead : access.atomic == Atomic::kNone ? Use::kWrite : Use::kAtomic;
  ForEachRange(access.region, [&](uint64_t address, uint64_t bytes) {
    const uint64_t begin = addresses_.ToHost(access.region.allocation, address);
    launch_->used(begin, begin + bytes, use);
  });
}

void CoreRaces::RequireWritten(uint16_t output) const {
  const Range whole = addresses_.Whole(output);
  const uint64_t gap = written_.FirstNotIn(whole);
  if (gap == whole.end) return;
  ReportedInstruction nearest = logs_[0].last;
  uint64_t best = UINT64_MAX;
  for (uint32_t core = 0; core < cores_; ++core) {
    for (const Access& access : logs_[core].accesses) {
      const Region& region = access.region;
      const uint64_t distance = region.address > gap ? region.address - gap : gap - std::min(gap, region.end);
      if (!access.write || region.allocation != output || distance >= best) continue;
      best = distance;
      nearest = access.Reported(core);
    }
  }
  throw MakeFault(*launch_, {FaultKind::kUninitialized,
                             "the kernel leaves part of an output unwritten",
                             addresses_.Describe(output, {gap, written_.FirstIn({gap, whole.end})}),
                             {nearest},
                             Text("On a device those bytes keep what the memory held before. This is the ",
                                  best == UINT64_MAX ? "end of the first core." : "write that comes nearest to them."),
                             "check the last tile and the last core. DataCopy rounds its count down to 32 bytes; "
                             "DataCopyPad does not.",
                             {}});
}

void CoreRaces::Fail(uint32_t core, const Access& access, uint32_t otherCore, const Access& other, Range bytes,
                     bool onlyLine) const {
  std::vector<ReportedInstruction> instructions = {other.Reported(otherCore), access.Reported(core)};
  // The number of instructions in a polling loop depends on the host. So after a poll, the instructions' numbers must
  // not decide the order of the report.
  const bool first = globalFlags_.AnyPolled() ? access.write && core < otherCore
                                              : std::pair(access.number, core) < std::pair(other.number, otherCore);
  if (first) std::swap(instructions[0], instructions[1]);
  Report report = {FaultKind::kCoreRace,
                   "a core reads global memory that another core writes",
                   addresses_.Describe(access.region.allocation, bytes),
                   instructions,
                   "Cores run at once, and neither a SyncAll nor a polled flag lies between these two, so on a device "
                   "either can come first.",
                   "put SyncAll between them, on every core.",
                   {}};
  if (onlyLine) {
    report.headline = "two cores write to one 64-byte line, at least one through its scalar cache";
    report.why = "The cache writes its line back whole, over whatever another core has put in the rest of it.";
    report.help = "write results with DataCopyPad, or give each core a line of its own.";
  } else if (access.write) {
    report.headline = "two cores write the same bytes of global memory";
    report.help =
        "give each core its own range, with DataCopyPad for a tail that is not whole blocks; or combine with "
        "one atomic mode; or put SyncAll between them.";
  }
  throw MakeFault(*launch_, report);
}

void CoreRaces::Fail(const CacheConflict& conflict) const {
  throw MakeFault(*launch_, {conflict.early.core == conflict.late.core ? FaultKind::kPipeRace : FaultKind::kCoreRace,
                             conflict.headline,
                             addresses_.Describe(conflict.allocation, conflict.bytes),
                             {conflict.early, conflict.late},
                             "GetValue and SetValue reach global memory through 64-byte lines of a cache in each core. "
                             "No flag or barrier writes a line back or refreshes it.",
                             "call DataCacheCleanAndInvalid after a scalar write and before a scalar read, or use "
                             "DataCopyPad.",
                             {}});
}

}  // namespace ascend_sim::checker
