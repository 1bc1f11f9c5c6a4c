// The core of Propagation: its reports, and the flows of copies and reductions.
#include "checker/uninitialized/propagation.h"

#include <limits>

#include "checker/uninitialized/row_propagation.h"
#include "state/core_state.h"

namespace ascend_sim::checker {
namespace {

struct Explanation {
  Cause cause;
  const char* action;
  const char* why;
  const char* help;
};

constexpr Explanation kExplanations[] = {
    {Cause::kUnwrittenLocal, "read",
     "Nothing had written those bytes of the unified buffer, so on a device they hold what an earlier kernel left.",
     "leave the unused lanes out with a mask or a count, or fill them with Duplicate first. Compare ignores its mask, "
     "Brcb reads groups of 8 and Sort32 groups of 32; DataCopy and Compare round their counts down."},
    {Cause::kUnwrittenGlobal, "read",
     "The copy read global memory that neither this core nor any core before a SyncAll had written.",
     "copy in only what was written. If another core writes it, put SyncAll between the two."},
    {Cause::kPadding, "write", "The copy padded its bursts without a value, so the padding is arbitrary.",
     "set isPad and a paddingValue, or leave the padding out with a mask."},
    {Cause::kBeyondKept, "write",
     "What GatherMask leaves in its destination after the elements that it keeps is not documented.",
     "use only as many elements as it reports, or fill the rest afterwards."},
    {Cause::kSpareBytes, "write", "What the two spare bytes in a sort record of halves hold is not documented.",
     "take the values and the indexes out with Extract or GatherMask."},
    {Cause::kStored, "read", "The copy read bytes of the workspace to which a core had copied garbage.",
     "fill those lanes before they are copied to the workspace, or leave them out here."},
    {Cause::kPartialRepeat, "write",
     "What this reduction writes in counter mode for a last repeat that is not whole is not documented.",
     "reduce the tail in normal mode, with a mask."},
    {Cause::kLanesLeftOut, "write",
     "What a comparison into the register gives for the lanes that its mask leaves out is not documented.",
     "use the bits under the same mask, or compare a whole repeat."},
    {Cause::kSelectOperand, "write", "Select uses the top 8 KiB of the unified buffer for a step of its own.",
     "keep no data there during a Select."},
};

const Explanation& Explain(Cause cause) {
  return *std::find_if(std::begin(kExplanations), std::end(kExplanations),
                       [&](const Explanation& explanation) { return explanation.cause == cause; });
}

}  // namespace

// Handles an instruction that has garbage within the bounds of an operand. Often that garbage lies only in the gaps of
// a strided operand, and finding this out is slow. So a cached instruction remembers when its operands were last found
// clean. If no garbage has been added near them since then, there is nothing to do.
void Propagation::PropagateNearGarbage(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads) {
  CheckCache* const checkCache = core_->GetOptions().fastPaths.cleanCache ? instruction.checkCache : nullptr;
  if (checkCache != nullptr && shadow_.NoneAddedSince(checkCache->cleanAt, writes) &&
      shadow_.NoneAddedSince(checkCache->cleanAt, reads))
    return;
  bool suspect = MakesGarbage(instruction);
  for (const Region& read : reads) suspect = suspect || shadow_.MayHold(read);
  if (ComparesSomeLanes(instruction)) AddLanesLeftOut(instruction);
  if (IsStepOfSelect(instruction)) {
    SetNewOrigin(instruction, Cause::kSelectOperand);
    AddRange(writes[0].address, writes[0].rowBytes);
  }
  if (!suspect || !PropagateFromSources(instruction, writes, reads)) {
    for (const Region& write : writes) shadow_.Clean(write);
    if (pendingBytes_.empty() && pendingBits_.empty()) {
      if (checkCache != nullptr && lastUse_ != core_->Issued()) checkCache->cleanAt = shadow_.Now();
      return;
    }
  }
  Apply();
  shadow_.NoteAdded(writes);
}

bool Propagation::PropagateFromSources(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads) {
  for (const Region& read : reads) shadow_.Expand(BoundsOf(read));
  if (!PropagatesByRows(Info(instruction.op).flow)) {
    Collect(instruction);
    return false;
  }
  std::optional<Chunk> first;
  for (const Region& read : reads) {
    const std::optional<Chunk> chunk = shadow_.First(read);
    if (chunk && (!first || chunk->row < first->row)) first = chunk;
  }
  if (!first) return false;
  InheritOrigin(instruction, first->address + __builtin_ctz(first->bytes));
  for (const Region& write : writes) shadow_.Expand(BoundsOf(write));
  PropagateByRows(shadow_, values_, instruction, writes, first->row, origin_,
                  core_->GetOptions().fastPaths.garbagePatterns);
  return true;
}

void Propagation::Collect(const Instruction& instruction) {
  switch (Info(instruction.op).flow) {
    case Flow::kCopy:
      return Copy(instruction);
    case Flow::kReduceRepeat:
    case Flow::kReduceBlock:
      return Reduce(instruction);
    case Flow::kBroadcast:
      return Broadcast(instruction);
    case Flow::kGather:
      return Gather(instruction);
    case Flow::kCompress:
      return Compress(instruction);
    case Flow::kSort:
      return Sort(instruction);
    case Flow::kMerge:
      return Merge(instruction);
    case Flow::kScalarRead:
      return RequireClean(instruction, instruction.reads[0], "reaches a scalar");
    case Flow::kLanewise:
    case Flow::kCompare:
    case Flow::kSelect:
    case Flow::kTranspose:
    case Flow::kTransposeRows:
    case Flow::kScalarWrite:
    case Flow::kNone:
      return;
  }
}

void Propagation::Apply() {
  for (const PendingGarbage& pending : pendingBytes_) shadow_.MarkBytes(pending.address, pending.mask, pending.origin);
  for (const PendingGarbage& pending : pendingBits_)
    shadow_.MarkBits(pending.address, static_cast<uint8_t>(pending.mask), pending.origin);
  pendingBytes_.clear();
  pendingBits_.clear();
}

void Propagation::SetNewOrigin(const Instruction& instruction, Cause cause) {
  const auto same = [&](const Source& source) {
    return source.entry.site.line == instruction.site.line && source.entry.site.file == instruction.site.file &&
           source.cause == cause;
  };
  const auto found = std::find_if(origins_.rbegin(), origins_.rend(), same);
  origin_ = static_cast<ShadowMemory::Origin>(origins_.rend() - found);
  if (found != origins_.rend() || origins_.size() == std::numeric_limits<ShadowMemory::Origin>::max()) return;
  origins_.push_back(
      {cause,
       {Explain(cause).action, instruction.pipe, instruction.op, instruction.site, core_->Block(), values_.Number()}});
  origin_ = static_cast<ShadowMemory::Origin>(origins_.size());
}

void Propagation::AddRange(uint64_t address, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes; done += kBlockBytes) AddBytes(address + done, LowBits(bytes - done));
}

void Propagation::AddMoved(uint64_t to, uint64_t from, Garbage garbage) {
  AddBytes(to, garbage.bytes & ~garbage.partly);
  ForEachBit(garbage.partly, [&](uint32_t byte) { AddBits(to + byte, shadow_.BitsAt(from + byte)); });
}

void Propagation::RequireClean(const Instruction& instruction, const Region& region, const char* outcome) {
  ForEachGarbageByte(region, [&](uint32_t row, uint32_t offset, uint8_t /*bits*/) {
    RecordUse(instruction, AddressOf(region, row, offset), outcome);
  });
}

// The kernel goes on after this fault. What garbage holds depends on the host, so its bits are set to 0 here. They
// still count as garbage.
void Propagation::RecordUse(const Instruction& instruction, uint64_t address, const char* outcome) {
  const ShadowMemory::Origin origin = shadow_.OriginAt(address);
  const Site& from = origin == ShadowMemory::kNeverWritten ? instruction.site : origins_[origin - 1].entry.site;
  core_->Record(FaultKind::kUninitialized, from, instruction.site,
                [&] { return DescribeUse(instruction, address, outcome); });
  core_->Memory().Materialized(address, address + 1)[address] &= ~shadow_.BitsAt(address);
  lastUse_ = core_->Issued();
}

Report Propagation::DescribeUse(const Instruction& instruction, uint64_t address, const char* outcome) const {
  uint64_t end = address + 1;
  for (const Region& read : instruction.reads) {
    while (end > read.address && end < read.end && shadow_.BitsAt(end) != 0) ++end;
  }
  std::vector<ReportedInstruction> instructions;
  Cause cause = Cause::kUnwrittenLocal;
  if (const ShadowMemory::Origin origin = shadow_.OriginAt(address); origin != ShadowMemory::kNeverWritten) {
    cause = origins_[origin - 1].cause;
    instructions.push_back(origins_[origin - 1].entry);
  }
  instructions.push_back({"use", instruction.pipe, instruction.op, instruction.site, core_->Block(), core_->Issued()});
  const Explanation& explanation = Explain(cause);
  return {FaultKind::kUninitialized,
          Text("garbage ", outcome),
          core_->DescribeLocal(address, end),
          instructions,
          Text(instructions.size() > 1 ? "It comes from the first of these lines. " : "", explanation.why),
          explanation.help,
          {}};
}

// ---- Copies

void Propagation::AddUnwritten(const Instruction& copy, uint32_t row, Range bytes) {
  SetNewOrigin(copy, Cause::kUnwrittenGlobal);
  const Region& result = copy.writes[0];
  const uint64_t start = AddressOf(result, row, 0);
  AddRange(start + copy.leftPadBytes + bytes.begin, bytes.end - bytes.begin);
  if (copy.padding == Padding::kFirstElement && bytes.begin < PadBytes(copy.type)) {
    AddRange(start + copy.reads[0].rowBytes, result.rowBytes - copy.reads[0].rowBytes);
  }
}

void Propagation::AddStored(const Instruction& copy, uint32_t row, uint32_t offset, uint8_t bits) {
  SetNewOrigin(copy, Cause::kStored);
  const Region& result = copy.writes[0];
  const uint64_t start = AddressOf(result, row, 0);
  AddBits(start + copy.leftPadBytes + offset, bits);
  if (copy.padding == Padding::kFirstElement && offset < PadBytes(copy.type)) {
    AddRange(start + copy.reads[0].rowBytes, result.rowBytes - copy.reads[0].rowBytes);
  }
}

void Propagation::AddPadding(const Instruction& copy) {
  SetNewOrigin(copy, Cause::kPadding);
  const Region& result = copy.writes[0];
  const uint32_t dataEnd = copy.leftPadBytes + copy.reads[0].rowBytes;
  for (uint32_t row = 0; row < result.rows; ++row) {
    AddRange(AddressOf(result, row, 0), copy.leftPadBytes);
    AddRange(AddressOf(result, row, dataEnd), result.rowBytes - dataEnd);
  }
}

void Propagation::Copy(const Instruction& instruction) {
  const Region& result = instruction.writes[0];
  const Region& source = instruction.reads[0];
  if (source.space == Space::kGlobal) return AddPadding(instruction);
  if (result.space == Space::kGlobal) return RequireClean(instruction, source, "reaches global memory");
  ForEachIn(instruction, source, [&](const Chunk& chunk, Garbage garbage) {
    AddMoved(AddressOf(result, chunk.row, chunk.offset), chunk.address, garbage);
  });
}

// ---- Comparisons

void Propagation::AddLanesLeftOut(const Instruction& compare) {
  SetNewOrigin(compare, Cause::kLanesLeftOut);
  const Mask leftOut = ~compare.lanes & FirstLanes(kRepeatBytes / SizeOf(compare.sourceType));
  for (uint32_t byte = 0; byte < kCompareRegisterBytes; ++byte)
    AddBits(kCompareRegister + byte, static_cast<uint8_t>(leftOut >> (8 * byte)));
}

// ---- Reductions

void Propagation::Reduce(const Instruction& instruction) {
  const Region& result = instruction.writes[0];
  const bool byBlock = Info(instruction.op).flow == Flow::kReduceBlock;
  const Region& source = instruction.reads[0];
  if (const std::optional<Chunk> first = shadow_.First(source)) {
    InheritOrigin(instruction, first->address + __builtin_ctz(first->bytes));
    if (instruction.writes.size > 1) AddRange(instruction.writes[1].address, instruction.writes[1].rowBytes);
    shadow_.ForEachRow(source, [&](const RowShape& /*shape*/, uint32_t row, const RowBytes& bytes) {
      uint32_t affected = byBlock ? 0 : LowBits(result.rowBytes);
      for (uint32_t block = 0; byBlock && block < RowBytes::kBlocks; ++block)
        affected |= bytes[block] != 0 ? LowBits(result.laneBytes) << (block * result.laneBytes) : 0;
      AddBytes(AddressOf(result, row, 0), affected);
      return true;
    });
  }
  if (!EndsInPartialRepeat(instruction)) return;
  SetNewOrigin(instruction, Cause::kPartialRepeat);
  AddRange(AddressOf(result, result.rows - 1, 0), result.rowBytes);
}

}  // namespace ascend_sim::checker
