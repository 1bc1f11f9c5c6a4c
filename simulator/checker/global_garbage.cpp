// The part of CoreCheckerImpl that follows garbage in global memory. There are two kinds: bytes that nothing has
// written, and garbage that was stored in the workspace.
#include <algorithm>
#include <cstring>

#include "checker/core_checker.h"
#include "state/core_state.h"

namespace ascend_sim::checker {

// Returns the first range of `bytes` that is unwritten. Written means by this core, or by any core before the last
// SyncAll. After a wait for another core, it means by any core in an earlier round: if the wait does not order such a
// write, that is a race between the cores.
Range CoreCheckerImpl::FirstUnwritten(Range bytes) {
  const ByteSet& shared = launch_->Written();
  bytes.begin = shared.FirstNotIn(bytes);
  if (bytes.Empty()) return bytes;
  for (const Pipe pipe : {Pipe::kS, Pipe::kMte3}) {
    const Slice<Access> writes = local_.races.GlobalWrites(pipe);
    for (uint32_t i = writes.size; i > 0 && writes[i - 1].number > writtenUpTo_; --i)
      written_.Add(writes[i - 1].region);
  }
  writtenUpTo_ = core_->Issued() - 1;
  const ByteSet* const sets[] = {&written_, &shared, log_->order.HasAcquired() ? &launch_->Published() : &shared};
  for (uint64_t before = UINT64_MAX; bytes.begin != before;) {
    before = bytes.begin;
    for (const ByteSet* set : sets) bytes.begin = set->FirstNotIn(bytes);
  }
  for (const ByteSet* set : sets) bytes.end = set->FirstIn(bytes);
  return bytes;
}

void CoreCheckerImpl::CheckUnwritten(const Instruction& instruction, const Access& access) {
  if (FirstUnwritten(BoundsOf(access.region)).Empty()) return;
  const Region& region = access.region;
  for (uint32_t row = 0; row < region.rows; ++row) {
    const uint64_t start = AddressOf(region, row, 0);
    const uint64_t end = start + region.rowBytes;
    for (Range gap = FirstUnwritten({start, end}); !gap.Empty(); gap = FirstUnwritten({gap.end, end})) {
      if (instruction.op != Op::kCopyIn) return RecordGlobalGarbage(access, gap, false);
      OwnGarbage().AddUnwritten(instruction, row, {gap.begin - start, gap.end - start});
    }
  }
}

void CoreCheckerImpl::LoadFromWorkspace(const Instruction& instruction, const Region& host, const Access& access) {
  for (uint32_t row = 0; row < host.rows; ++row) {
    const uint8_t* const bits = workspace_->BitsAt(AddressOf(host, row, 0));
    for (uint32_t offset = 0; offset < host.rowBytes; ++offset) {
      while (offset + 8 < host.rowBytes && LoadWord(bits + offset) == 0) offset += 8;
      if (bits[offset] == 0) continue;
      if (instruction.op != Op::kCopyIn) return RecordGlobalGarbage(access, BoundsOf(access.region), true);
      OwnGarbage().AddStored(instruction, row, offset, bits[offset]);
    }
  }
}

// An atomic write combines with what is there, so it removes no garbage.
void CoreCheckerImpl::StoreToWorkspace(const Instruction& instruction, const Region& host) {
  const bool copies = instruction.op == Op::kCopyOut;
  if (workspace_->MayHold(host) && (!copies || static_cast<Atomic>(instruction.mode) == Atomic::kNone)) {
    ForEachRange(host, [&](uint64_t address, uint64_t bytes) { std::memset(workspace_->BitsAt(address), 0, bytes); });
  }
  if (!copies) return;
  Propagation& garbage = OwnGarbage();
  local_.FindRacesOfTransfer(instruction, core_->Issued());
  garbage.ForEachGarbageByte(instruction.reads[0], [&](uint32_t row, uint32_t offset, uint8_t bits) {
    if (offset < host.rowBytes) *workspace_->BitsAt(AddressOf(host, row, offset)) |= bits;
  });
}

void CoreCheckerImpl::RecordGlobalGarbage(const Access& access, Range bytes, bool stored) {
  garbageLoad_ = core_->Issued();
  core_->Record(FaultKind::kUninitialized, access.site, access.site, [&]() -> Report {
    return {FaultKind::kUninitialized,
            access.write ? "an atomic write combines with garbage" : "garbage reaches a scalar",
            launch_->Addresses().Describe(access.region.allocation, bytes),
            {access.Reported(core_->Block())},
            stored
                ? "A core has copied garbage to these bytes of the workspace."
                : "Outputs and the workspace start as garbage, and neither this core nor any core before a SyncAll has "
                  "written these bytes.",
            stored ? "fill those lanes before they are copied to the workspace, or do not read them."
                   : "write them first. If another core does, put SyncAll between the two.",
            {}};
  });
}

bool CoreCheckerImpl::HoldsGarbage(const Region& region) {
  if (region.space == Space::kLocal) {
    bool any = false;
    OwnGarbage().ForEachGarbageByte(region,
                                    [&](uint32_t /*row*/, uint32_t /*offset*/, uint8_t /*bits*/) { any = true; });
    return any;
  }
  const AddressSpace& addresses = launch_->Addresses();
  if (StartsAsGarbage(addresses.Get(region.allocation).role) &&
      !FirstUnwritten(BoundsOf(addresses.FromHost(region))).Empty())
    return true;
  if (!workspace_->MayHold(region)) return false;
  const uint8_t* const bits = workspace_->BitsAt(region.address);
  return std::any_of(bits, bits + region.rowBytes, [](uint8_t one) { return one != 0; });
}

}  // namespace ascend_sim::checker
