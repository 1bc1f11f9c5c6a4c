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
  local_.races.Start(core, launch_->Addresses(), launch_->Flags(), launch.serial);
  local_.propagation.Start(core);
  local_.mergesRows = core.GetOptions().fastPaths.mergedRows;
  shared_.Start(core, launch.transcripts.OfThisThread());
}

[[gnu::always_inline]] inline void CoreCheckerImpl::OnSync(const Instruction& instruction) {
  shared_.OnSync(instruction);
  local_.OnSync(instruction, core_->Issued());
}

[[gnu::always_inline]] inline void CoreCheckerImpl::OnLocalAccess(const Instruction& instruction) {
  shared_.OnAccess(instruction, Step::kAccess, [&] { local_.OnAccess(instruction, core_->Issued()); });
}

void CoreCheckerImpl::OnInstruction(const Instruction& instruction) {
  if (flagCopy_) return FinishFlagCopyFirst(instruction);
  const Op op = instruction.op;
  if (op == Op::kPipeBarrier || op == Op::kSetFlag || op == Op::kWaitFlag) return OnSync(instruction);
  if (instruction.pipe == Pipe::kV && instruction.writes.size != 0) return OnLocalAccess(instruction);
  Info(op).flow == Flow::kNone ? OnControl(instruction) : OnTransfer(instruction);
}

[[gnu::noinline]] void CoreCheckerImpl::OnControl(const Instruction& instruction) {
  if (instruction.op == Op::kPipeBarrierAll) return OnSync(instruction);
  if (instruction.op == Op::kSyncAll) shared_.Abandon();
  local_.races.Synchronize(instruction, core_->Issued());
  if (instruction.op == Op::kFlushCache) FlushCache(instruction);
  if (instruction.op != Op::kSyncAll) return;
  local_.races.TakeGlobal(log_->accesses);
  log_->atBarrier = true;
}

// Handles a copy or a scalar access. It reads at most one region and writes at most one, and either may be in global
// memory.
[[gnu::noinline]] void CoreCheckerImpl::OnTransfer(const Instruction& instruction) {
  const uint32_t localReads = InUnifiedBuffer(instruction.reads).size;
  const uint32_t localWrites = InUnifiedBuffer(instruction.writes).size;
  if (localReads != instruction.reads.size) OnGlobalAccess(instruction, instruction.reads[0], false);
  if (localWrites != instruction.writes.size) {
    const Region& stored = instruction.writes[0];
    OnGlobalAccess(instruction, stored, true);
    if (workspace_->IsWorkspace(stored)) return StoreToWorkspace(instruction, stored);
  }
  if (instruction.padding == Padding::kScalar) {
    Mutator* mutator = core_->GetOptions().mutator;
    if (mutator != nullptr && mutator->SuppressesPadding(instruction)) OwnGarbage().AddPadding(instruction);
  }
  if (localReads + localWrites != 0) OnLocalAccess(instruction);
}

void CoreCheckerImpl::OnGlobalAccess(const Instruction& instruction, const Region& host, bool write) {
  const AddressSpace& addresses = launch_->Addresses();
  const Role role = addresses.Get(host.allocation).role;
  if (role == Role::kInput) return;
  const uint32_t block = core_->Block();
  const Access access = Access::Global(instruction, core_->Issued(), addresses.FromHost(host), write);
  local_.races.Check(instruction, access.region, write);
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
    const Release release = log_->order.MakeRelease(block, access.number, local_.races.Known(instruction.pipe));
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
  local_.races.RecordGlobal(access);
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
  Instruction steered = instruction;
  steered.reads = {&region, 1};
  shared_.OnAccess(steered, Step::kSteering, [&] {
    local_.races.Check(instruction, region, false);
    local_.propagation.RequireClean(instruction, region, outcome);
  });
}

void CoreCheckerImpl::Finish() {
  shared_.Finish();
  local_.races.TakeGlobal(log_->accesses);
  log_->last = {"end", Pipe::kS, Op::kScalarOp, core_->LastSite(), core_->Block(), core_->Issued()};
}

}  // namespace ascend_sim::checker
