#include "checker/core_checker.h"

#include "ascend_sim/mutator.h"
#include "state/core_state.h"

namespace ascend_sim::checker {

// If this were defaulted inside the class, make_unique would fill the large shadow memory with zeros.
CoreCheckerImpl::CoreCheckerImpl() = default;

void CoreCheckerImpl::Start(CoreState& core, LaunchState& launch) {
  core_ = &core;
  launch_ = &launch.races;
  workspace_ = &launch.workspace;
  log_ = &launch_->Log(core.Block());
  log_->ClearSinceBarrier();
  log_->cache.Clear();
  log_->unflushed.Clear();
  flagCopy_.reset();
  written_.Clear();
  garbageLoad_ = publishedUpTo_ = writtenUpTo_ = 0;
  races_.Start(core, launch_->Addresses(), launch_->Flags());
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

[[gnu::noinline]] void CoreCheckerImpl::OnControl(const Instruction& instruction) {
  races_.Synchronize(instruction, core_->Issued());
  if (instruction.op == Op::kFlushCache) FlushCache(instruction);
  if (instruction.op != Op::kSyncAll) return;
  races_.TakeGlobal(log_->accesses);
  log_->atBarrier = true;
}

// Handles a copy or a scalar access. It reads at most one region and writes at most one, and either may be in global
// memory.
[[gnu::noinline]] void CoreCheckerImpl::OnTransfer(const Instruction& instruction) {
  Slice<Region> writes = instruction.writes;
  Slice<Region> reads = instruction.reads;
  if (reads.size != 0 && reads[0].space == Space::kGlobal)
    OnGlobalAccess(instruction, std::exchange(reads, {})[0], false);
  const Region* const stored =
      writes.size != 0 && writes[0].space == Space::kGlobal ? std::exchange(writes, {}).data : nullptr;
  if (stored != nullptr) OnGlobalAccess(instruction, *stored, true);
  if (instruction.padding == Padding::kScalar) {
    Mutator* mutator = core_->GetOptions().mutator;
    if (mutator != nullptr && mutator->SuppressesPadding(instruction)) propagation_.AddPadding(instruction);
  }
  for (const Region& read : reads) races_.Check(instruction, read, false);
  for (const Region& write : writes) races_.Check(instruction, write, true);
  for (const Region& read : reads) races_.RecordLocal(instruction, core_->Issued(), read, instruction.pipe, false);
  for (const Region& write : writes) races_.RecordLocal(instruction, core_->Issued(), write, instruction.pipe, true);
  if (stored != nullptr && workspace_->IsWorkspace(*stored)) return StoreToWorkspace(instruction, *stored);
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
    if (conflict) {
      core_->Record(FaultKind::kPipeRace, conflict->early.site, conflict->late.site,
                    [&] { return Describe(*conflict, addresses); });
    }
  }
  if (role != Role::kGeneral && (!write || access.atomic != Atomic::kNone)) CheckUnwritten(instruction, access);
  if (!write && workspace_->MayHold(host)) LoadFromWorkspace(instruction, host, access);
  if (write) ++globalWrites_;
  if (write && MayBeFlag(instruction, access.region, GlobalFlags::kMaxFlagBytes)) {
    const Release release = log_->order.MakeRelease(block, access.number, races_.Known(instruction.pipe));
    launch_->Flags().RecordWrite({BoundsOf(access.region),
                                  core_->round,
                                  access.site.line,
                                  access.atomic != Atomic::kNone,
                                  globalWrites_,
                                  release,
                                  {}},
                                 reinterpret_cast<const uint8_t*>(host.address));
  }
  if (instruction.op == Op::kCopyIn && instruction.leftPadBytes == 0 && host.rows == 1 &&
      MayBeFlag(instruction, access.region, kMaxPollBytes)) {
    flagCopy_ = {DescribeLoad(host, access.number), instruction.writes[0].address};
  }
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

void CoreCheckerImpl::RequireInitialized(const Instruction& instruction, const Region& region, const char* outcome) {
  races_.Check(instruction, region, false);
  propagation_.RequireClean(instruction, region, outcome);
}

void CoreCheckerImpl::Finish() {
  races_.TakeGlobal(log_->accesses);
  log_->last = {"end", Pipe::kS, Op::kScalarOp, core_->LastSite(), core_->Block(), core_->Issued()};
}

}  // namespace ascend_sim::checker
