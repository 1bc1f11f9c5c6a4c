// Propagates garbage from an instruction's sources to its results, according to the instruction's Flow. Computing on
// garbage is allowed. It is a fault only when garbage reaches a scalar, an offset, or global memory other than the
// workspace.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "checker/uninitialized/operand_values.h"
#include "checker/uninitialized/shadow_memory.h"
#include "state/report.h"

namespace ascend_sim::checker {

// Why an instruction's result holds garbage that was not in its sources.
enum class Cause : uint8_t {
  kUnwrittenLocal,
  kUnwrittenGlobal,
  kPadding,
  kBeyondKept,
  kSpareBytes,
  kStored,
  kPartialRepeat,
  kLanesLeftOut,
  kSelectOperand
};

// Whether a Gather with dense offsets reads any garbage. `garbage` has a mask of bytes for each block from
// `firstBlock`.
bool GathersGarbage(const Instruction& gather, const uint8_t* memory, const uint32_t* garbage, uint64_t firstBlock);

// Most flows take three steps. First, the result's garbage is computed from the sources and collected in a list. Then
// everything that the instruction writes is marked clean. Last, the collected garbage is marked. So the work is
// proportional to the amount of garbage. The flows in row_propagation.h work in place instead.
class Propagation {
 public:
  void Start(CoreState& core) {
    core_ = &core;
    values_.Start(core);
    lastUse_ = 0;
    shadow_.Reset();
    origins_.clear();
    pendingBytes_.clear();
    pendingBits_.clear();
  }

  // `writes` and `reads` cover the same bytes as the instruction's own regions in the unified buffer. It records a
  // fault if garbage reaches a scalar or global memory.
  [[gnu::always_inline]] void Propagate(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads) {
    bool near = MakesGarbage(instruction) || !pendingBytes_.empty();
    for (const Region& read : reads) near = near || shadow_.MayBeNear(read);
    for (const Region& write : writes) near = near || shadow_.MayBeNear(write);
    if (near) PropagateNearGarbage(instruction, writes, reads);
  }

  // Call this before Propagate, for an inbound copy. It says that these bytes of one burst come from global memory that
  // nothing has written.
  void AddUnwritten(const Instruction& copy, uint32_t row, Range bytes);
  // Call this before Propagate. It makes the copy's padding count as garbage.
  void AddPadding(const Instruction& copy);

  // Like AddUnwritten, for one byte of the workspace in which `bits` hold garbage.
  void AddStored(const Instruction& copy, uint32_t row, uint32_t offset, uint8_t bits);

  // Calls visit(row, offset, bits) for each byte of the region that holds garbage.
  template <class Visit>
  void ForEachGarbageByte(const Region& region, const Visit& visit) {
    if (!shadow_.MayHold(region)) return;
    shadow_.Expand(BoundsOf(region));
    shadow_.ForEach(region, [&](const Chunk& chunk, Garbage garbage) {
      ForEachBit(garbage.bytes,
                 [&](uint32_t byte) { visit(chunk.row, chunk.offset + byte, shadow_.BitsAt(chunk.address + byte)); });
    });
  }

  // Records a fault if the region holds garbage. The report's headline is "garbage " followed by `outcome`.
  void RequireClean(const Instruction& instruction, const Region& region, const char* outcome);

  ShadowMemory& Shadow() { return shadow_; }
  OperandValues& Values() { return values_; }

 private:
  struct Source {
    Cause cause;
    ReportedInstruction entry;
  };
  struct PendingGarbage {
    uint32_t address;
    uint32_t mask;  // a bit for each of the 32 bytes from `address`, or for each bit of one byte
    ShadowMemory::Origin origin;
  };

  static bool EndsInPartialRepeat(const Instruction& instruction) {
    return instruction.counted && (instruction.op == Op::kWholeReduceMax || instruction.op == Op::kWholeReduceMin) &&
           instruction.reads[0].lastRowBytes < kRepeatBytes;
  }
  static bool ComparesSomeLanes(const Instruction& instruction) {
    return instruction.op == Op::kCompare && instruction.writes[0].address == kCompareRegister &&
           instruction.lanes != FirstLanes(kRepeatBytes / SizeOf(instruction.sourceType));
  }
  static bool IsStepOfSelect(const Instruction& instruction) {
    return instruction.op == Op::kDuplicate && instruction.fused;
  }
  static bool MakesGarbage(const Instruction& instruction) {
    const Flow flow = Info(instruction.op).flow;
    return instruction.padding == Padding::kGarbage || flow == Flow::kCompress || EndsInPartialRepeat(instruction) ||
           ComparesSomeLanes(instruction) || IsStepOfSelect(instruction) ||
           ((flow == Flow::kSort || flow == Flow::kMerge) && instruction.type == Type::kHalf);
  }

  void PropagateNearGarbage(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads);
  // Returns true if it has already updated the shadow memory for the instruction's results.
  bool PropagateFromSources(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads);
  void Collect(const Instruction& instruction);
  void Apply();

  // Each of these collects the garbage for one Flow.
  void Copy(const Instruction& instruction);
  void Reduce(const Instruction& instruction);
  void Broadcast(const Instruction& instruction);
  void Gather(const Instruction& instruction);
  void Compress(const Instruction& instruction);
  void Sort(const Instruction& instruction);
  void Merge(const Instruction& instruction);
  void AddSpareBytes(const Instruction& instruction);
  void AddLanesLeftOut(const Instruction& compare);

  // Calls visit(chunk, garbage) for each chunk of a source that has garbage. Garbage that is added meanwhile gets the
  // origin of the first chunk.
  template <class Visit>
  void ForEachIn(const Instruction& instruction, const Region& source, Visit&& visit) {
    bool first = true;
    shadow_.ForEach(source, [&](const Chunk& chunk, Garbage garbage) {
      if (std::exchange(first, false)) InheritOrigin(instruction, chunk.address + __builtin_ctz(garbage.bytes));
      visit(chunk, garbage);
    });
  }
  void InheritOrigin(const Instruction& instruction, uint64_t address) {
    origin_ = shadow_.OriginAt(address);
    if (origin_ == ShadowMemory::kNeverWritten) SetNewOrigin(instruction, Cause::kUnwrittenLocal);
  }
  void SetNewOrigin(const Instruction& instruction, Cause cause);

  void AddBytes(uint64_t address, uint32_t bytes) {
    if (bytes == 0) return;
    const uint64_t further = pendingBytes_.empty() ? kBlockBytes : address - pendingBytes_.back().address;
    if (further < kBlockBytes && (uint64_t{bytes} << further) >> kBlockBytes == 0) {
      pendingBytes_.back().mask |= bytes << further;
    } else {
      pendingBytes_.push_back({static_cast<uint32_t>(address), bytes, origin_});
    }
  }
  void AddBits(uint64_t address, uint8_t bits) {
    if (bits == 0xFF) return AddBytes(address, 1);
    if (bits != 0) pendingBits_.push_back({static_cast<uint32_t>(address), bits, origin_});
  }
  void AddRange(uint64_t address, uint64_t bytes);
  // Copies the garbage at `from` to `to`, bit by bit.
  void AddMoved(uint64_t to, uint64_t from, Garbage garbage);

  [[gnu::cold]] void RecordUse(const Instruction& instruction, uint64_t address, const char* outcome);
  Report DescribeUse(const Instruction& instruction, uint64_t address, const char* outcome) const;

  CoreState* core_ = nullptr;
  OperandValues values_;
  uint64_t lastUse_ = 0;  // the number of the latest instruction that has used garbage
  ShadowMemory::Origin origin_ = ShadowMemory::kNeverWritten;
  std::vector<Source> origins_;  // Origin n is element n - 1. There is one for each source line and cause.
  std::vector<PendingGarbage> pendingBytes_;
  std::vector<PendingGarbage> pendingBits_;
  ShadowMemory shadow_;
};

}  // namespace ascend_sim::checker
