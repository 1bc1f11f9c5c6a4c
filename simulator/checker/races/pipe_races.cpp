#include "checker/races/pipe_races.h"

#include "state/core_state.h"

namespace ascend_sim::checker {
namespace {

const char* Noun(const Access& access) { return access.write ? "write" : "read"; }

std::string Headline(const Access& early, const Access& late) {
  const bool samePipe = early.OnPipe() == late.OnPipe();
  const char* other = late.OnPipe() == Pipe::kV ? "an earlier vector instruction" : "an earlier copy";
  return Text(Info(late.OnPipe()).actor, " may ", late.write ? "overwrite" : "read", " data that ",
              samePipe ? other : Info(early.OnPipe()).actor, " is still ", early.write ? "writing" : "reading");
}

std::string Why(const Access& early, Pipe to, uint64_t lastSet) {
  if (early.OnPipe() == to) {
    return "Nothing orders these two. A pipe starts its instructions in order, but may start one before the last has "
           "finished.";
  }
  const std::string event = Name(Event{early.OnPipe(), to});
  std::string state = Text("No ", event, " event has been set on this core");
  if (lastSet != 0) {
    state = Text("The last ", event, " event on this core was set at instruction ", lastSet,
                 lastSet < early.number ? Text(", before the ", Noun(early)) : ", but has not been waited for");
  }
  return Text("Nothing orders these two. ", state, ", so on a device the second can start first.");
}

std::string Help(const Access& early, const Access& late) {
  const Pipe from = early.OnPipe();
  const Pipe to = late.OnPipe();
  if (from == to) return Text("put PipeBarrier<PIPE_", Name(to), ">() between them.");
  const char* queue = "";
  if (from != Pipe::kS && to != Pipe::kS && (from == Pipe::kV || to == Pipe::kV)) {
    const bool forward = from == Pipe::kMte2 || to == Pipe::kMte3;
    queue = forward ? ", or pass the buffer through a TQue with EnQue and DeQue"
                    : ", or take the buffer from a TQue and free it after its last use";
  }
  return Text("set ", Name(Event{from, to}), " after the ", Noun(early), " and wait for it before the ", Noun(late),
              queue, '.');
}

bool CompilerOrders(Pipe from, Pipe to) {
  return from == Pipe::kS || to == Pipe::kS || (from == Pipe::kV && to == Pipe::kV);
}

constexpr const char* kAutoSyncNote =
    "the vendor's compiler adds this ordering unless it is told not to; auto_sync=True assumes that it does.";

}  // namespace

void PipeRaces::Start(CoreState& core, const AddressSpace& addresses, GlobalFlags& flags, uint64_t launchSerial) {
  globalFlags_ = &flags;
  core_ = &core;
  addresses_ = &addresses;
  autoSync_ = core.GetOptions().autoSync;
  fastPaths_ = core.GetOptions().fastPaths;
  acquired_ = 0;
  emptySequence_ = launchSerial * 0xC2B2AE3D27D4EB4F;
  Rewind();
  released_.clear();
  for (auto& space : lists_) {
    for (auto& pipe : space) {
      for (AccessList& list : pipe) list.Clear();
    }
  }
}

void PipeRaces::Rewind() {
  sequence_ = emptySequence_;
  sequenceStart_ = 0;
  order_.Reset();
  for (auto& side : pending_) std::fill(std::begin(side), std::end(side), Pending());
}

void PipeRaces::Synchronize(const Instruction& instruction, uint64_t number) {
  switch (instruction.op) {
    case Op::kPipeBarrierAll:
    case Op::kSyncAll:
      return order_.Drain(number);
    case Op::kReadResult:
      return ReadResult(instruction);
    default:
      return;
  }
}

void PipeRaces::OnFlagWithMoreSets(const Instruction& instruction, uint64_t number) {
  if (instruction.op == Op::kWaitFlag)
    return order_.WaitWithMoreSets(instruction.otherPipe, instruction.pipe, instruction.flag);
  order_.SetAgain(instruction.pipe, instruction.otherPipe, instruction.flag, number);
}

void PipeRaces::ReadResult(const Instruction& instruction) {
  const uint64_t producer = instruction.scalar;
  if (producer <= order_.Known(Pipe::kS)[Pipe::kV]) return;
  if (autoSync_) return order_.Insert(Pipe::kV, Pipe::kS, producer);
  std::vector<ReportedInstruction> instructions;
  for (const Access& access : List(Space::kLocal, Pipe::kV, true).Accesses()) {
    if (access.number == producer) instructions = {access.Reported(core_->Block())};
  }
  instructions.push_back({"read", Pipe::kS, instruction.op, instruction.site, core_->Block(), core_->Issued()});
  core_->Record({FaultKind::kPipeRace,
                 "the scalar pipe may read a count that the vector pipe has not produced yet",
                 {},
                 instructions,
                 "It is not documented that reading the count waits for the instruction that makes it.",
                 "set V_S after that instruction and wait for it before the read.",
                 kAutoSyncNote});
}

void PipeRaces::CheckVectorWithoutBounds(const Instruction& instruction, Slice<Region> writes, Slice<Region> reads) {
  for (const bool write : {false, true}) {
    for (const Region& region : write ? writes : reads) {
      ForEachConflictingList(write, [&](Pipe other, bool wrote) {
        if (other != Pipe::kV || !OrdersItself(other))
          Search(instruction, region, write, List(Space::kLocal, other, wrote), other);
      });
    }
  }
}

void PipeRaces::SearchPending(const Instruction& instruction, const Region& region, bool write, Pipe other,
                              bool wrote) {
  if (other == Pipe::kV && autoSync_) return Barrier(Pipe::kV, core_->Issued() - 1);
  if (other == Pipe::kV && fastPaths_.raceCache && sequence_ != kUnknownSequence && instruction.checkCache != nullptr &&
      instruction.checkCache->raceFreeWith == sequence_)
    return;
  AccessList& list = List(Space::kLocal, other, wrote);
  Pending& pending = PendingOn(other, wrote);
  const uint64_t known = order_.Known(Pipe::kV)[other];
  if (pending.known != known) pending = {pending.bounds & list.BoundsAfter(known), known};
  if (pending.bounds.Empty()) pending.bounds = kEmptyBounds;
  if (!(pending.bounds & BoundsOf(region)).Empty()) Search(instruction, region, write, list, other);
}

void PipeRaces::Search(const Instruction& instruction, const Region& region, bool write, AccessList& list, Pipe other) {
  // The vector pipe's registers are kept beyond the unified buffer. Their uses need no barrier between them.
  if (region.space == Space::kLocal && region.address >= kUbBytes) return;
  const Pipe pipe = instruction.pipe;
  const Access* early = list.Find(region, order_.Known(pipe)[other], pipe, fastPaths_.tailIndex, scratch_);
  if (early == nullptr) return;
  if (autoSync_ && CompilerOrders(other, pipe)) return order_.Insert(other, pipe, early->number);
  const Access late = region.space == Space::kGlobal ? Access::Global(instruction, core_->Issued(), region, write)
                                                     : Access(instruction, core_->Issued(), region, write);
  // Atomic writes of one kind need no order among themselves.
  if (Commute(*early, late) && !list.Mixed()) return;
  // Find has returned only the latest access. Earlier ones may be from other lines, or of another atomic kind. Once a
  // race is known, the search is kept short, because it may be repeated for every instruction.
  constexpr int kMaxStepsAfterRace = 64;
  int stepsAfterRace = 0;
  for (auto access = std::make_reverse_iterator(early + 1); access.base() != list.Accesses().begin(); ++access) {
    if (stepsAfterRace > 0) ++stepsAfterRace;
    if (access->number <= order_.Known(pipe)[other] || stepsAfterRace > kMaxStepsAfterRace) return;
    if (Commute(*access, late) || !BoundsOverlap(access->region, region) ||
        SharedBytes(access->region, region, scratch_).Empty())
      continue;
    stepsAfterRace = std::max(stepsAfterRace, 1);
    Record(*access, late);
  }
}

void PipeRaces::Compact(AccessList& list, Space space, Pipe pipe) {
  order_.FindSyncPoints(pipe, syncPoints_);
  const bool global = space == Space::kGlobal;
  if (global) syncPoints_.finished = 0;
  syncPoints_.acquired = global ? acquired_ : 0;
  if (global) globalFlags_->AddSyncPoints(core_->Block(), pipe, syncPoints_.numbers);
  for (size_t i = 0; global && i < released_.size(); ++i) syncPoints_.numbers.push_back(released_[i][pipe]);
  std::sort(syncPoints_.numbers.begin(), syncPoints_.numbers.end());
  list.Compact(syncPoints_);
}

void PipeRaces::TakeGlobal(std::vector<Access>& log) {
  released_.clear();
  for (auto& pipe : lists_[static_cast<int>(Space::kGlobal)]) {
    for (AccessList& list : pipe) {
      log.insert(log.end(), list.Accesses().begin(), list.Accesses().end());
      list.Clear();
    }
  }
}

void PipeRaces::Record(const Access& early, const Access& late) {
  sequence_ = kUnknownSequence;  // The instruction must not be cached as free of races.
  core_->Record(FaultKind::kPipeRace, early.site, late.site, [&]() -> Report {
    const Range bytes = SharedBytes(early.region, late.region, scratch_);
    const bool local = late.region.space == Space::kLocal;
    const Pipe from = early.OnPipe();
    const Pipe to = late.OnPipe();
    return {FaultKind::kPipeRace,
            Headline(early, late),
            local ? core_->DescribeLocal(bytes.begin, bytes.end) : addresses_->Describe(late.region.allocation, bytes),
            {early.Reported(core_->Block()), late.Reported(core_->Block())},
            Why(early, to, order_.LastSet(from, to)),
            Help(early, late),
            CompilerOrders(from, to) ? kAutoSyncNote : ""};
  });
}

}  // namespace ascend_sim::checker
