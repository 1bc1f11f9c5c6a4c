#include <utility>

#include "timing/clock.h"
#include "timing/vector_cost.h"

namespace ascend_sim {

using Kind = timing::Event::Kind;

inline CoreClock::LineSlot& CoreClock::SlotOf(const char* file, uint32_t lineAndOp) {
  const size_t mask = lineSlots_.size() - 1;
  for (size_t at = (reinterpret_cast<uintptr_t>(file) + lineAndOp) * 0x9E3779B97F4A7C15 >> 40;; ++at) {
    LineSlot& slot = lineSlots_[at & mask];
    if ((slot.file == file && slot.lineAndOp == lineAndOp) || slot.file == nullptr) return slot;
  }
}

// Keeps the table at most a quarter full.
uint32_t CoreClock::AddLine(const Instruction& instruction, uint32_t lineAndOp) {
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
  const uint32_t lineAndOp = instruction.site.line << 8 | static_cast<uint8_t>(instruction.op);
  const LineSlot& slot = SlotOf(instruction.site.file, lineAndOp);
  return slot.file != nullptr ? slot.index : AddLine(instruction, lineAndOp);
}

uint64_t CoreClock::OffsetOf(const Region& region) const {
  return region.address - reinterpret_cast<uintptr_t>(launch_.memory[region.allocation].data);
}

inline timing::Event& CoreClock::Add(Kind kind, Pipe pipe, double issue, uint32_t index) {
  log_.lines[line_].issue += issue;
  timing::Event& event = log_.events.emplace_back();
  event.kind = kind;
  event.pipe = pipe;
  event.line = line_;
  event.issue = static_cast<float>(issue);
  event.index = index;
  return event;
}

// A scalar loop makes one event for many instructions, under the line of the first.
void CoreClock::AddScalar(double cycles) {
  constexpr float kLongestRun = 16384;  // short enough for a float to keep count
  if (log_.events.empty() || log_.events.back().kind != Kind::kScalar || log_.events.back().issue > kLongestRun) {
    Add(Kind::kScalar, Pipe::kS, 0);
  }
  log_.events.back().issue += static_cast<float>(cycles);
  log_.lines[line_].issue += cycles;
}

void CoreClock::SeeVector(const Instruction& instruction) {
  const timing::VectorCost cost = CostOf(instruction, model_);
  const bool hasOwnBarrier = instruction.op == Op::kSelect;
  if (hasOwnBarrier) vectorHazards_.Clear();
  const bool waits = vectorHazards_.Add(instruction) || hasOwnBarrier;
  timing::Event& event = Add(waits ? Kind::kVectorAfterEarlier : Kind::kVector, Pipe::kV, model_.vector_issue);
  event.busy = static_cast<float>(cost.busy);
  event.head = static_cast<uint16_t>(cost.head);
  log_.lines[line_].bank += cost.bank;
}

void CoreClock::SeeCopy(const Instruction& instruction, const Region& global) {
  if (global.rows == 0 || global.rowBytes == 0) return AddScalar(model_.copy_issue);
  Add(Kind::kCopy, instruction.pipe, model_.copy_issue, log_.copies.size());
  log_.copies.push_back(
      {OffsetOf(global), global.pitch, global.rows, global.rowBytes, global.allocation, instruction.bypassesCache});
}

void CoreClock::SeeScalarAccess(const Instruction& instruction, const Region& region, bool write) {
  constexpr uint64_t kLineBytes = 64;
  constexpr uint64_t kLines = 32 * 1024 / kLineBytes;
  double cycles = write ? model_.scalar_write : model_.scalar_read;
  if (region.space == Space::kLocal) {
    const uint32_t pipes = autoSync_ ? scalarHazards_.Await(region, write) : 0;
    if (pipes != 0) Add(Kind::kDrain, Pipe::kS, model_.control_issue, pipes);
  } else {
    // Each allocation starts elsewhere in the cache, so that arrays walked in step do not evict each other.
    const uint64_t line = (OffsetOf(region) / kLineBytes) + (region.allocation * ((uint64_t{1} << 40) + 67)) + 1;
    uint64_t& tag = scalarCache_[line % kLines];
    if (instruction.bypassesCache || tag != line) cycles += model_.miss_head;
    if (!instruction.bypassesCache) tag = line;
  }
  AddScalar(cycles);
}

// A wait belongs to the latest set of its flag. Everything thus waits for something earlier in the log, and a replay
// cannot hang.
void CoreClock::SeeFlag(const Instruction& instruction, bool set) {
  const auto from = static_cast<uint32_t>(set ? instruction.pipe : instruction.otherPipe);
  const auto to = static_cast<uint32_t>(set ? instruction.otherPipe : instruction.pipe);
  uint32_t& last = lastSet_[(((from * kPipes) + to) * kFlagIds) + (instruction.flag % kFlagIds)];
  if (set) last = ++log_.flags;
  Add(set ? Kind::kSetFlag : Kind::kWaitFlag, instruction.pipe, model_.control_issue, last);
}

void CoreClock::See(const Instruction& instruction) {
  line_ = LineOf(instruction);
  ++log_.lines[line_].count;
  if (autoSync_) scalarHazards_.Add(instruction);
  switch (instruction.op) {
    case Op::kSetFlag:
    case Op::kWaitFlag:
      return SeeFlag(instruction, instruction.op == Op::kSetFlag);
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
      return AddScalar(model_.queue_call);
    case Op::kSetMode:
      return AddScalar(model_.control_issue);
    case Op::kScalarOp:
      return AddScalar(model_.scalar_op);
    case Op::kFlushCache:
      scalarCache_.clear();
      return AddScalar(model_.write_head);
    case Op::kGetValue:
      return SeeScalarAccess(instruction, instruction.reads[0], false);
    case Op::kSetValue:
      return SeeScalarAccess(instruction, instruction.writes[0], true);
    case Op::kCopyIn:
      return SeeCopy(instruction, instruction.reads[0]);
    case Op::kCopyOut:
      return SeeCopy(instruction, instruction.writes[0]);
    default:
      return SeeVector(instruction);
  }
}

// See has a case for each operation that is no vector instruction, and constants.h a cost for each that is.
constexpr int CountOps(bool (*holds)(const OpInfo&, const VectorTiming&)) {
  int count = 0;
  for (int op = 0; op < kOps; ++op) count += holds(kOpInfo[op], timing::kVectorTimings[op]) ? 1 : 0;
  return count;
}
static_assert(CountOps([](const OpInfo& op, const VectorTiming&) { return op.pipe != Pipe::kV; }) == 14,
              "give the new operation a case in CoreClock::See, then count it here");
static_assert(CountOps([](const OpInfo& op, const VectorTiming& timing) {
                return op.pipe == Pipe::kV && timing.repeat32 == 0;
              }) == 0,
              "a vector instruction cannot be free");

}  // namespace ascend_sim
