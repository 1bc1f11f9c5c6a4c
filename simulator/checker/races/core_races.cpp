#include "checker/races/core_races.h"

#include <algorithm>

namespace ascend_sim::checker {
namespace {

// Returns the bytes that an access can affect. For a write through the scalar cache, that is its whole cache line.
Region AffectedRegion(const Access& access) {
  return access.cached && access.write ? DenseRegion(access.region, WholeCacheLines(BoundsOf(access.region)))
                                       : access.region;
}

}  // namespace

void CoreLog::ClearSinceBarrier() {
  accesses.clear();
  published = 0;
  order.Clear();
  polled.clear();
  perhapsPolled.clear();
  loopWentOn = false;
  atBarrier = false;
}

void CoreRaces::Start(const Launch& launch, FaultLog& faults) {
  launch_ = &launch;
  faults_ = &faults;
  cores_ = launch.blockDim;
  anyWrite_ = false;
  addresses_.Reset(launch);
  if (logs_.size() < cores_) logs_.resize(cores_);
  globalFlags_.Reset(cores_);
  written_.Clear();
  published_.Clear();
}

void CoreRaces::Publish(const Access& write) {
  if (StartsAsGarbage(addresses_.Get(write.region.allocation).role)) published_.Add(write.region);
}

void CoreRaces::PublishLogs() {
  for (uint32_t core = 0; core < cores_; ++core) {
    for (CoreLog& log = logs_[core]; log.published < log.accesses.size(); ++log.published) {
      if (log.accesses[log.published].write) Publish(log.accesses[log.published]);
    }
  }
}

void CoreRaces::AtBarrier() {
  if (!logs_[0].atBarrier) return;  // The mutator has hidden this SyncAll.
  CompareCores();
  CompareCaches(&CoreLog::unflushed);
  CompareCaches(&CoreLog::cache);
  KeepWrites();
  globalFlags_.Reset(cores_);
  published_.Clear();
  for (uint32_t core = 0; core < cores_; ++core) {
    logs_[core].ClearSinceBarrier();
    logs_[core].unflushed = logs_[core].cache.Changed();
  }
}

void CoreRaces::AtEnd() {
  CompareCores();
  CompareCaches(&CoreLog::unflushed);
  KeepWrites();
  for (uint16_t i = 0; i < addresses_.Count(); ++i) {
    if (addresses_.Get(i).role == Role::kOutput) CheckWritten(i);
  }
}

// Comparing all pairs of accesses would be slow. So this goes through the cores in order, and keeps a set of the bytes
// that earlier cores have written. Only an access that touches this set is compared with other accesses one by one. A
// second pass, in reverse order, finds the reads that race with a later core's write.
void CoreRaces::CompareCores() {
  if (cores_ == 1) return;
  uint32_t atomics = 0;
  bool reads = false;
  polled_.Clear();
  index_.clear();
  for (uint32_t core = 0; core < cores_; ++core) {
    for (const Range flag : logs_[core].polled) polled_.Add(flag);
    for (const Range flag : logs_[core].perhapsPolled) {
      if (!logs_[core].loopWentOn) polled_.Add(flag);
    }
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
      FindRaces(core, access, backwards);
  }
  for (const Access& access : logs_[core].accesses) {
    if (access.write) (access.atomic == Atomic::kNone ? plain_ : atomic_).Add(AffectedRegion(access));
  }
}

void CoreRaces::IndexWrites() {
  for (uint32_t core = 0; core < cores_; ++core) {
    for (const Access& access : logs_[core].accesses) {
      if (access.write) index_.push_back({BoundsOf(AffectedRegion(access)), 0, core, &access});
    }
  }
  // The index is searched from its end, and so meets the writes to one address in the order of their cores.
  std::stable_sort(index_.rbegin(), index_.rend(),
                   [](const auto& a, const auto& b) { return a.bounds.begin > b.bounds.begin; });
  uint64_t reach = 0;
  for (IndexedWrite& write : index_) write.reach = reach = std::max(reach, write.bounds.end);
}

bool CoreRaces::Orders(uint32_t earlyCore, const Access& early, uint32_t lateCore, uint64_t lateNumber) const {
  return logs_[lateCore].order.KnownAt(lateNumber, earlyCore).clock[early.OnPipe()] >= early.number;
}

// Compares an access with the writes of the cores that this pass has already been through.
void CoreRaces::FindRaces(uint32_t core, const Access& access, bool backwards) {
  // In a kernel where everything races, this limit keeps the time from growing with the square of the accesses.
  constexpr int kMaxStepsAfterRace = 1024;
  if (!access.write && polled_.FirstNotIn(BoundsOf(access.region)) == access.region.end) return;
  if (index_.empty()) IndexWrites();
  const Region affected = AffectedRegion(access);
  const auto beyond = std::partition_point(
      index_.begin(), index_.end(), [&](const IndexedWrite& write) { return write.bounds.begin < affected.end; });
  ++occasions_;
  int stepsAfterRace = 0;
  for (auto at = std::make_reverse_iterator(beyond); at != index_.rend() && at->reach > affected.address; ++at) {
    if (stepsAfterRace > 0) ++stepsAfterRace;
    if (stepsAfterRace > kMaxStepsAfterRace) return;
    const Access& other = *at->access;
    if ((backwards ? at->core <= core : at->core >= core) || at->bounds.end <= affected.address ||
        Commute(access, other))
      continue;
    if (Orders(core, access, at->core, other.number) || Orders(at->core, other, core, access.number)) continue;
    Range bytes = SharedBytes(access.region, other.region, scratch_);
    const bool onlyLine = bytes.Empty();
    if (onlyLine && access.write) bytes = SharedBytes(affected, AffectedRegion(other), scratch_);
    if (bytes.Empty() || (!onlyLine && polled_.FirstNotIn(bytes) == bytes.end)) continue;
    stepsAfterRace = std::max(stepsAfterRace, 1);
    faults_->Add({FaultKind::kCoreRace, other.site, access.site}, occasions_,
                 [&] { return DescribeRace(core, access, at->core, other, bytes, onlyLine); });
  }
}

// SyncAll does not empty a scalar cache or write it back. So the cached lines of each core are compared with the other
// cores' accesses. A flag between the two cores makes that safe if the owner loaded the line after the access, or may
// have flushed it before the access.
void CoreRaces::CompareCaches(ScalarCache CoreLog::* lines) {
  for (uint32_t owner = 0; owner < cores_; ++owner) {
    ScalarCache& cache = logs_[owner].*lines;
    for (uint32_t core = 0; core < cores_ && !cache.Empty(); ++core) {
      if (core == owner) continue;
      for (const Access& access : logs_[core].accesses) {
        const auto isSafe = [&](uint64_t loadedAt) {
          return lines == &CoreLog::cache
                     ? Orders(core, access, owner, loadedAt) || !polled_.Common(access.region).Empty()
                     : logs_[core].order.KnownAt(access.number, owner).lastRelease != 0;
        };
        const auto conflict = cache.OnUncachedAccess(access, core, isSafe);
        if (!conflict) continue;
        faults_->Add({FaultKind::kCoreRace, conflict->early.site, conflict->late.site}, ++occasions_,
                     [&] { return Describe(*conflict, addresses_); });
      }
    }
  }
}

void CoreRaces::KeepWrites() {
  for (uint32_t core = 0; core < cores_; ++core) {
    for (const Access& access : logs_[core].accesses) {
      anyWrite_ = anyWrite_ || access.write;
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

void CoreRaces::CheckWritten(uint16_t output) {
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
  Report report = {FaultKind::kUninitialized,
                   "the kernel leaves part of an output unwritten",
                   addresses_.Describe(output, {gap, written_.FirstIn({gap, whole.end})}),
                   {nearest},
                   Text("On a device those bytes keep what the memory held before. This is the ",
                        best == UINT64_MAX ? "last call of the first core." : "write that comes nearest to them."),
                   "check the last tile and the last core. DataCopy rounds its count down to 32 bytes; "
                   "DataCopyPad does not.",
                   {}};
  if (!anyWrite_) {
    report.headline = "the kernel returns without writing anything";
    report.help =
        "check the conditions under which it returns early, such as a test of a pointer, a tiling field, the tiling "
        "key or the "
        "block's index. Also, DataCopy rounds its count down to 32 bytes, so a smaller count copies nothing.";
  } else if (written_.FirstIn(whole) == whole.end) {
    report.headline = "the kernel never writes an output";
    report.help =
        "check which tensor its copies go to. DataCopy rounds its count down to 32 bytes, so a smaller count copies "
        "nothing.";
  }
  if (launch_->isOperator) {
    report.note = Text(
        "if this output may stay unwritten, declare it OPTIONAL in the OpDef, or give load_op optional_outputs=[\"",
        addresses_.Get(output).name, "\"].");
  }
  faults_->Add(report, ++occasions_);
}

Report CoreRaces::DescribeRace(uint32_t core, const Access& access, uint32_t otherCore, const Access& other,
                               Range bytes, bool onlyLine) const {
  std::vector<ReportedInstruction> instructions = {other.Reported(otherCore), access.Reported(core)};
  // After a wait for another core, the number of an instruction says nothing about its time.
  const bool waited = logs_[core].order.HasAcquired() || logs_[otherCore].order.HasAcquired();
  if (!waited && std::pair(access.number, core) < std::pair(other.number, otherCore))
    std::swap(instructions[0], instructions[1]);
  Report report = {
      FaultKind::kCoreRace,
      "a core reads global memory that another core writes",
      addresses_.Describe(access.region.allocation, bytes),
      instructions,
      "Cores run at once, and no SyncAll, cross-core flag or polled flag lies between these two, so on a device "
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
  return report;
}

Report Describe(const CacheConflict& conflict, const AddressSpace& addresses) {
  return {conflict.early.core == conflict.late.core ? FaultKind::kPipeRace : FaultKind::kCoreRace,
          conflict.headline,
          addresses.Describe(conflict.allocation, conflict.bytes),
          {conflict.early, conflict.late},
          "GetValue, SetValue and plain pointers reach global memory through 64-byte lines of a cache in each core. "
          "No flag or barrier writes a line back or refreshes it.",
          "call DataCacheCleanAndInvalid after a scalar write and before a scalar read, or use "
          "DataCopyPad.",
          {}};
}

}  // namespace ascend_sim::checker
