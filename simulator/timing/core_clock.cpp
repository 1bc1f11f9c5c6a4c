#include <utility>

#include "timing/clock.h"
#include "timing/vector_cost.h"

namespace ascend_sim {

using Kind = timing::LogEntry::Kind;

inline CoreClock::LineSlot& CoreClock::SlotOf(const char* file, uint64_t lineAndOp) {
  const size_t mask = lineSlots_.size() - 1;
  for (size_t at = (reinterpret_cast<uintptr_t>(file) + lineAndOp) * 0x9E3779B97F4A7C15 >> 40;; ++at) {
    LineSlot& slot = lineSlots_[at & mask];
    if ((slot.file == file && slot.lineAndOp == lineAndOp) || slot.file == nullptr) return slot;
  }
}

// Keeps the table at most a quarter full.
uint32_t CoreClock::AddLine(const Instruction& instruction, uint64_t lineAndOp) {
  const auto index = static_cast<uint32_t>(log_.lines.size());
  log_.lines.push_back({instruction.site, instruction.op, instruction.pipe});
  if (log_.lines.size() * 4 > lineSlots_.size()) {
    for (const LineSlot& slot : std::exchange(lineSlots_, std::vector<LineSlot>(lineSlots_.size() * 4))) {
      if (slot.file != nullptr) SlotOf(slot.file, slot.lineAndOp) = slot;
    }
  }
  SlotOf(instruction.site.file, lineAndOp) = {instruction.site.file, lineAndOp, index};
  return index;
}

inline uint32_t CoreClock::LineOf(const Instruction& instruction) {
  const uint64_t lineAndOp =
      uint64_t{instruction.site.callers} << 32 | instruction.site.line << 8 | static_cast<uint8_t>(instruction.op);
  const LineSlot& slot = SlotOf(instruction.site.file, lineAndOp);
  return slot.file != nullptr ? slot.index : AddLine(instruction, lineAndOp);
}

uint64_t CoreClock::OffsetOf(const Region& region) const {
  return region.address - reinterpret_cast<uintptr_t>(launch_.memory[region.allocation].data);
}

inline timing::LogEntry& CoreClock::Add(Kind kind, Pipe pipe, double issue, uint32_t index) {
  log_.lines[line_].issue += issue;
  timing::LogEntry& entry = log_.entries.emplace_back();
  entry.kind = kind;
  entry.pipe = pipe;
  entry.line = line_;
  entry.issue = static_cast<float>(issue);
  entry.index = index;
  return entry;
}

// Consecutive scalar instructions share one log entry, which has the source line of the first.
void CoreClock::AddScalar(double cycles) {
  constexpr float kMaxEntryCycles = 16384;  // Above this, a float would lose single cycles.
  if (log_.entries.empty() || log_.entries.back().kind != Kind::kScalar ||
      log_.entries.back().issue > kMaxEntryCycles) {
    Add(Kind::kScalar, Pipe::kS, 0);
  }
  log_.entries.back().issue += static_cast<float>(cycles);
  log_.lines[line_].issue += cycles;
}

void CoreClock::OnVector(const Instruction& instruction) {
  const timing::VectorCost cost = CostOf(instruction, model_, bankCache_);
  const bool hasOwnBarrier = instruction.fused && instruction.op == Op::kSelect;
  if (instruction.fused && instruction.op == Op::kGather) AddScalar(model_.vector_issue);
  if (hasOwnBarrier) vectorHazards_.Clear();
  const bool waits = vectorHazards_.Add(instruction) || hasOwnBarrier;
  timing::LogEntry& entry = Add(waits ? Kind::kVectorAfterEarlier : Kind::kVector, Pipe::kV, model_.vector_issue);
  entry.busy = static_cast<float>(cost.busy);
  entry.latency = static_cast<uint16_t>(cost.latency);
  log_.lines[line_].bank += cost.bank;
}

void CoreClock::OnCopy(const Instruction& instruction, const Region& global) {
  if (global.rows == 0 || global.rowBytes == 0) return AddScalar(model_.copy_issue);
  Add(Kind::kCopy, instruction.pipe, model_.copy_issue, log_.copies.size());
  log_.copies.push_back(
      {OffsetOf(global), global.pitch, global.rows, global.rowBytes, global.allocation, instruction.bypassesCache});
}

void CoreClock::OnScalarAccess(const Instruction& instruction, const Region& region, bool write) {
  constexpr uint64_t kLines = 32 * 1024 / kCacheLineBytes;
  if (region.space == Space::kLocal) {
    const uint32_t pipes = autoSync_ ? scalarHazards_.Await(region, write) : 0;
    if (pipes != 0) Add(Kind::kDrain, Pipe::kS, model_.control_issue, pipes);
    return AddScalar(write ? model_.scalar_write : model_.scalar_read);
  }
  log_.setsUp = true;
  // Each allocation starts at a different slot of the cache, so that arrays which are read together do not evict each
  // other.
  const uint64_t line = (OffsetOf(region) / kCacheLineBytes) + (region.allocation * ((uint64_t{1} << 40) + 67)) + 1;
  uint64_t& tag = scalarCache_[line % kLines];
  const bool misses = instruction.bypassesCache || tag != line;
  if (!instruction.bypassesCache) tag = line;
  // Only the read of a tiling can be longer than a line.
  const uint64_t missedLines = misses ? (region.rowBytes + timing::kL2LineBytes - 1) / timing::kL2LineBytes : 0;
  AddScalar((write ? model_.scalar_write : model_.scalar_op) + (static_cast<double>(missedLines) * model_.scalar_miss));
}

// A wait is linked to the latest SetFlag of its flag. So every entry waits only for earlier entries, and a replay
// cannot hang.
void CoreClock::OnFlag(const Instruction& instruction, bool set) {
  const Event event =
      set ? Event{instruction.pipe, instruction.otherPipe} : Event{instruction.otherPipe, instruction.pipe};
  uint32_t& last = lastSet_[EventIndex(event)][instruction.flag];
  if (set) last = ++log_.flags;
  Add(set ? Kind::kSetFlag : Kind::kWaitFlag, instruction.pipe, model_.control_issue, last);
}

void CoreClock::OnCrossCoreFlag(const Instruction& instruction) {
  const uint32_t flag = (instruction.flag * 2) + instruction.mode;
  if (instruction.op == Op::kCrossCoreSet) {
    log_.crossCoreSets[flag].push_back(++log_.flags);
    Add(Kind::kSetFlag, instruction.pipe, model_.control_issue, log_.flags);
    return;
  }
  Add(Kind::kCrossCoreWait, Pipe::kS, model_.control_issue, log_.crossCoreWaits.size());
  const BlockGroup group = GroupOf(static_cast<CrossCoreMode>(instruction.mode), block_, launch_.blockDim);
  log_.crossCoreWaits.push_back({group, flag, crossCoreWaits_[flag]++});
}

bool CoreClock::CountBytes() {
  const uint64_t bytes =
      (log_.entries.size() * sizeof(timing::LogEntry)) + (log_.copies.size() * sizeof(timing::LoggedCopy));
  const auto more = static_cast<int64_t>(bytes - std::exchange(counted_, bytes));
  return room_.fetch_sub(more, std::memory_order_relaxed) >= more;
}

void CoreClock::OnInstruction(const Instruction& instruction) {
  constexpr size_t kUncountedEntries = 256;
  if (full_) return;
  if (log_.entries.size() >= countAt_) {
    countAt_ = log_.entries.size() + kUncountedEntries;
    full_ = !CountBytes();
  }
  line_ = LineOf(instruction);
  ++log_.lines[line_].count;
  if (autoSync_) scalarHazards_.Add(instruction);
  switch (instruction.op) {
    case Op::kSetFlag:
    case Op::kWaitFlag:
      return OnFlag(instruction, instruction.op == Op::kSetFlag);
    case Op::kCrossCoreSet:
    case Op::kCrossCoreWait:
      return OnCrossCoreFlag(instruction);
    case Op::kPipeBarrier:
      if (instruction.pipe == Pipe::kV) vectorHazards_.Clear();
      Add(Kind::kBarrier, instruction.pipe, model_.control_issue);
      return;
    case Op::kPipeBarrierAll:
    case Op::kSyncAll:
      vectorHazards_.Clear();
      Add(instruction.op == Op::kSyncAll ? Kind::kSyncAll : Kind::kDrain, Pipe::kS, model_.control_issue,
          timing::kOtherPipes);
      return;
    case Op::kReadResult:
      Add(Kind::kDrain, Pipe::kS, model_.scalar_op, timing::PipeBit(Pipe::kV));
      return;
    case Op::kQueue:
      log_.setsUp = true;
      return AddScalar(model_.queue_call);
    case Op::kSetMode:
      // The cost of issuing a vector instruction already includes setting its mask.
      return AddScalar(instruction.mode != 0 ? 0 : model_.control_issue);
    case Op::kScalarOp:
      return AddScalar(model_.scalar_op);
    case Op::kFlushCache:
      scalarCache_.clear();
      return AddScalar(model_.write_head);
    case Op::kGetValue:
      return OnScalarAccess(instruction, instruction.reads[0], false);
    case Op::kSetValue:
      return OnScalarAccess(instruction, instruction.writes[0], true);
    case Op::kCopyIn:
      return OnCopy(instruction, instruction.reads[0]);
    case Op::kCopyOut:
      return OnCopy(instruction, instruction.writes[0]);
    default:
      return OnVector(instruction);
  }
}

// OnInstruction must have a case for each operation that is not a vector instruction, and constants.h must have a cost
// for each that is.
constexpr int CountOps(bool (*holds)(const OpInfo&, const VectorTiming&)) {
  int count = 0;
  for (int op = 0; op < kOps; ++op) count += holds(kOpInfo[op], timing::kVectorTimings[op]) ? 1 : 0;
  return count;
}
static_assert(CountOps([](const OpInfo& op, const VectorTiming&) { return op.pipe != Pipe::kV; }) == 16,
              "give the new operation a case in CoreClock::OnInstruction, then count it here");
static_assert(CountOps([](const OpInfo& op, const VectorTiming& timing) {
                return op.pipe == Pipe::kV && timing.repeat32 == 0;
              }) == 0,
              "a vector instruction cannot be free");

}  // namespace ascend_sim
