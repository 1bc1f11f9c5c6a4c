#include "checker/core_checker.h"

#include "ascend_sim/mutator.h"
#include "state/core_state.h"

namespace ascend_sim::checker {

// If this were defaulted inside the class, make_unique would fill the large shadow memory with zeros.
CoreCheckerImpl::CoreCheckerImpl() = default;

void CoreCheckerImpl::Start(CoreState& core, CoreRaces& launch) {
  core_ = &core;
  launch_ = &launch;
  log_ = &launch.Log(core.Block());
  log_->accesses.clear();
  log_->cache.Clear();
  log_->unflushed.Clear();
  log_->atBarrier = false;
  flagCopy_.reset();
  polled_ = false;
  written_.Clear();
  writtenUpTo_ = 0;
  races_.Start(core, launch.Addresses(), launch.Flags());
  propagation_.Start(core);
}

void CoreCheckerImpl::OnInstruction(const Instruction& instruction) {
  if (flagCopy_) return FinishFlagCopyFirst(instruction);
  if (instruction.op == Op::kPipeBarrier) return races_.Barrier(instruction.pipe, core_->Issued());
  if (instruction.op == Op::kSetFlag || instruction.op == Op::kWaitFlag)
    return races_.OnFlag(instruction, core_->Issued());
  if (instruction.pipe == Pipe::kV && instruction.writes.size == 1) return OnVector(instruction);
  const Flow flow = Info(instruction.op).flow;
  if (flow == Flow::kNone) return OnControl(instruction);
  flow == Flow::kTransposeRows ? OnTransposeRows(instruction) : OnTransfer(instruction);
}

[[gnu::noinline]] void CoreCheckerImpl::OnVector(const Instruction& instruction) {
  OnVector(instruction, {instruction.writes.data, 1}, instruction.reads);
}

[[gnu::always_inline]] inline void CoreCheckerImpl::OnVector(const Instruction& instruction, Slice<Region> writes,
                                                             Slice<Region> reads) {
  races_.OnVector(instruction, core_->Issued(), writes, reads);
  propagation_.Propagate(instruction, writes, reads);
}

[[gnu::noinline]] void CoreCheckerImpl::OnTransposeRows(const Instruction& instruction) {
  if (!core_->GetOptions().fastPaths.mergedRows) return OnVector(instruction, instruction.writes, instruction.reads);
  Region writes[2];
  Region reads[2];
  OnVector(instruction, MergeRowRegions(instruction.writes, writes), MergeRowRegions(instruction.reads, reads));
}

// The previous instruction was a copy that may have read a global flag. It has been executed by now, and nothing has
// used its data yet. So this is the moment to replace that data with an older value.
[[gnu::noinline]] void CoreCheckerImpl::FinishFlagCopyFirst(const Instruction& instruction) {
  const FlagCopy copy = std::exchange(flagCopy_, std::nullopt).value_or(FlagCopy{});
  if (launch_->Flags().Near(copy.from)) {
    Load(copy.number, scalarReads_, copy.from,
         core_->Memory().Materialized(copy.to.begin, copy.to.end) + copy.to.begin);
  }
  OnInstruction(instruction);
}

[[gnu::noinline]] void CoreCheckerImpl::OnControl(const Instruction& instruction) {
  races_.Synchronize(instruction, core_->Issued());
  if (instruction.op == Op::kFlushCache) FlushCache(instruction);
  if (instruction.op != Op::kSyncAll) return;
  races_.TakeGlobal(log_->accesses);
  log_->atBarrier = true;
  polled_ = false;
}

// Handles a copy or a scalar access. It reads at most one region and writes at most one, and either may be in global
// memory.
[[gnu::noinline]] void CoreCheckerImpl::OnTransfer(const Instruction& instruction) {
  Slice<Region> writes = instruction.writes;
  Slice<Region> reads = instruction.reads;
  if (instruction.op == Op::kGetValue) ++scalarReads_;
  if (reads.size != 0 && reads[0].space == Space::kGlobal)
    OnGlobalAccess(instruction, std::exchange(reads, {})[0], false);
  if (writes.size != 0 && writes[0].space == Space::kGlobal)
    OnGlobalAccess(instruction, std::exchange(writes, {})[0], true);
  if (instruction.padding == Padding::kScalar) {
    Mutator* mutator = core_->GetOptions().mutator;
    if (mutator != nullptr && mutator->SuppressesPadding(instruction)) propagation_.AddPadding(instruction);
  }
  for (const Region& read : reads) races_.Check(instruction, read, false);
  for (const Region& write : writes) races_.Check(instruction, write, true);
  for (const Region& read : reads) races_.RecordLocal(instruction, core_->Issued(), read, instruction.pipe, false);
  for (const Region& write : writes) races_.RecordLocal(instruction, core_->Issued(), write, instruction.pipe, true);
  propagation_.Propagate(instruction, writes, reads);
}

void CoreCheckerImpl::OnGlobalAccess(const Instruction& instruction, const Region& host, bool write) {
  const AddressSpace& addresses = launch_->Addresses();
  const Role role = addresses.Get(host.allocation).role;
  if (role == Role::kInput) return;
  const uint32_t block = core_->Block();
  const Access access = Access::Global(instruction, core_->Issued(), addresses.FromHost(host), write);
  races_.Check(instruction, access.region, write);
  if (access.cached || !log_->cache.Empty()) {
    const auto conflict =
        access.cached ? log_->cache.OnCachedAccess(access, block) : log_->cache.OnUncachedAccess(access, block);
    if (conflict) launch_->Fail(*conflict);
  }
  if (role != Role::kGeneral && (!write || access.atomic != Atomic::kNone)) CheckUnwrittenGlobal(instruction, access);
  if (write && MayBeFlag(instruction, access.region, GlobalFlags::kMaxFlagBytes)) {
    const auto* before = reinterpret_cast<const uint8_t*>(host.address);
    launch_->Flags().RecordWrite(block, access, before, races_.Known(instruction.pipe));
  }
  if (instruction.op == Op::kCopyIn && instruction.leftPadBytes == 0 && host.rows == 1 &&
      MayBeFlag(instruction, access.region, kMaxPollBytes)) {
    flagCopy_ = {BoundsOf(access.region), BoundsOf(instruction.writes[0]), access.number};
  }
  if (write) ++globalWrites_;
  races_.RecordGlobal(access);
}

void CoreCheckerImpl::FlushCache(const Instruction& instruction) {
  if (instruction.mode != 0) return log_->cache.Clear();
  const AddressSpace& addresses = launch_->Addresses();
  for (uint16_t i = 0; i < addresses.Count(); ++i) {
    const uint64_t address = addresses.FromHost(i, instruction.scalar);
    const Range whole = addresses.Whole(i);
    if (addresses.Get(i).role != Role::kInput && address >= whole.begin && address < whole.end)
      log_->cache.Flush(address);
  }
}

// A global flag is a few integers that were initialised before the last SyncAll, or before the launch.
bool CoreCheckerImpl::MayBeFlag(const Instruction& instruction, const Region& region, uint64_t largest) {
  if (region.end - region.address > largest || IsFloat(instruction.type) || !region.dense) return false;
  if (core_->GetLaunch().blockDim == 1) return false;
  return launch_->Addresses().Get(region.allocation).role == Role::kGeneral ||
         launch_->Written().FirstNotIn(BoundsOf(region)) == region.end;
}

uint64_t CoreCheckerImpl::OnScalarLoad(const Instruction& instruction, uint64_t bits) {
  const Region& host = instruction.reads[0];
  if (host.space == Space::kLocal || launch_->Addresses().Get(host.allocation).role == Role::kInput) return bits;
  const Range bytes = BoundsOf(launch_->Addresses().FromHost(host));
  if (!launch_->Flags().Near(bytes)) return bits;
  const uint64_t number = core_->Issued();
  Load(number, instruction.bypassesCache ? number : log_->cache.LoadedAt(bytes.begin), bytes,
       reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

void CoreCheckerImpl::Load(uint64_t number, uint64_t pass, Range bytes, uint8_t* data) {
  if (!launch_->Flags().Load(core_->Block(), {number, pass, globalWrites_}, bytes, data)) return;
  races_.NoteAcquire(number);
  polled_ = true;
}

// Returns the first range of `bytes` that is unwritten. Written means by this core, or by any core before the last
// SyncAll.
Range CoreCheckerImpl::FirstUnwritten(Range bytes) {
  const ByteSet& shared = launch_->Written();
  bytes.begin = shared.FirstNotIn(bytes);
  if (bytes.Empty()) return bytes;
  for (const Pipe pipe : {Pipe::kS, Pipe::kMte3}) {
    const Slice<Access> writes = races_.GlobalWrites(pipe);
    for (uint32_t i = writes.size; i > 0 && writes[i - 1].number > writtenUpTo_; --i)
      written_.Add(writes[i - 1].region);
  }
  writtenUpTo_ = core_->Issued() - 1;
  for (uint64_t before = UINT64_MAX; bytes.begin != before;) {
    before = bytes.begin;
    bytes.begin = shared.FirstNotIn({written_.FirstNotIn(bytes), bytes.end});
  }
  return {bytes.begin, std::min(shared.FirstIn(bytes), written_.FirstIn(bytes))};
}

void CoreCheckerImpl::CheckUnwrittenGlobal(const Instruction& instruction, const Access& access) {
  // After a poll, this core may read what other cores wrote before their flags. Those writes are not known until the
  // next SyncAll, so nothing is reported.
  if (polled_ || FirstUnwritten(BoundsOf(access.region)).Empty()) return;
  const Region& region = access.region;
  for (uint32_t row = 0; row < region.rows; ++row) {
    const uint64_t start = AddressOf(region, row, 0);
    const uint64_t end = start + region.rowBytes;
    for (Range gap = FirstUnwritten({start, end}); !gap.Empty(); gap = FirstUnwritten({gap.end, end})) {
      if (instruction.op == Op::kCopyIn) {
        propagation_.AddUnwritten(instruction, row, {gap.begin - start, gap.end - start});
        continue;
      }
      core_->Fail(
          {FaultKind::kUninitialized,
           access.write ? "an atomic write combines with garbage" : "garbage reaches a scalar",
           launch_->Addresses().Describe(region.allocation, gap),
           {access.Reported(core_->Block())},
           "Outputs and the workspace start as garbage, and neither this core nor any core before a SyncAll has "
           "written these bytes.",
           "write them first. If another core does, put SyncAll between the two.",
           {}});
    }
  }
}

void CoreCheckerImpl::RequireInitialized(const Instruction& instruction, const Region& region, const char* outcome) {
  races_.Check(instruction, region, false);
  propagation_.RequireClean(instruction, region, outcome);
}

void CoreCheckerImpl::Finish() {
  races_.TakeGlobal(log_->accesses);
  log_->last = {"end", Pipe::kS, Op::kScalarOp, core_->LastSite(), core_->Block(), core_->Issued()};
}

}  // namespace ascend_sim::checker
