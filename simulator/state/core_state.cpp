#include "state/core_state.h"

namespace ascend_sim {

void CoreState::Reset(const Launch& launch, const Options& options, uint32_t block, const char* stackTop) {
  stackTop_ = stackTop;
  entry = nullptr;
  faults.Clear();
  launch_ = &launch;
  options_ = &options;
  block_ = block;
  issued_ = 0;
  lastSite_ = {};
  registers = {};
  flags = {};
  extraSets.clear();
  pointedAt.clear();
  lastPointedAllocation.reset();
  untakenKey.reset();
  keyTaken = false;
  loop.Reset();
  buffers = {};
  memory_.Reset(RefillsGarbage(launch, options), launch.memory.data(), options.fastPaths);
}

Report CoreState::ForNextInstruction(FaultKind kind, Op op, Site site, const std::string& headline,
                                     const std::string& help, const std::string& place) const {
  return {kind, headline, place, {{"call", Info(op).pipe, op, WithCallers(site), block_, issued_ + 1}}, {}, help, {}};
}

// A call that was written for the normal mode can have any kind of fault in counter mode.
Report CoreState::WithModeHelp(Report report) const {
  if (!registers.counterMode || report.instructions.back().pipe != Pipe::kV) return report;
  const Site set = registers.counterModeSet.site;
  report.help =
      Text("SetMaskCount at ", set.file, ':', set.line,
           " has put the mask in counter mode, so this call reads its mask as a count of elements and ignores "
           "its repeat count. If that is not meant, call SetMaskNorm() first. Otherwise, ",
           report.help);
  return report;
}

void CoreState::Fail(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                     const std::string& place) const {
  Fail(ForNextInstruction(kind, op, site, headline, help, place));
}

void CoreState::Fail(const Report& report) const { throw MakeFault(GetLaunch(), WithModeHelp(report)); }

void CoreState::Record(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                       const std::string& place) {
  Record(ForNextInstruction(kind, op, site, headline, help, place));
}

void CoreState::Record(const Report& report) {
  faults.Add(WithModeHelp(report), report.instructions.back().instruction);
}

void CoreState::Warn(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                     const std::string& place) {
  Warn(ForNextInstruction(kind, op, site, headline, help, place));
}

void CoreState::Warn(const Report& report) {
  faults.Add(report, report.instructions.back().instruction, Severity::kWarning);
}

void CoreState::RecordLeaks() {
  const auto leak = [&](Pipe pipe, Op op, const IssuePoint& point, const std::string& what, const std::string& help) {
    Record({FaultKind::kLeak,
            Text("the kernel ends with ", what),
            {},
            {{"set", pipe, op, point.site, block_, point.instruction}},
            "The core keeps that state, and the next kernel on it misbehaves.",
            help,
            {}});
  };
  for (int event = 0; event < kEvents; ++event) {
    for (int id = 0; flags.raised[event] >> id != 0; ++id) {
      if ((flags.raised[event] >> id & 1) == 0) continue;
      leak(EventAt(event).from, Op::kSetFlag, flagSet[event][id],
           Text("flag ", Name(EventAt(event)), ' ', id, " still raised"),
           "pair every SetFlag with one WaitFlag, the last one of a loop too.");
    }
  }
  if (registers.counterMode) {
    leak(Pipe::kS, Op::kSetMode, registers.counterModeSet, "the mask in counter mode",
         "call SetMaskNorm() afterwards.");
  }
  if (registers.atomic != Atomic::kNone) {
    leak(Pipe::kS, Op::kSetMode, registers.atomicSet, "atomic writes switched on", "call SetAtomicNone() afterwards.");
  }
}

std::string CoreState::DescribeLocal(uint64_t begin, uint64_t end, std::optional<uint64_t> inside) const {
  if (begin >= kUbBytes && !inside) return "a register of the vector pipe";
  const uint64_t probe = inside.value_or(begin);
  for (uint32_t i = 0; i < buffers.count; ++i) {
    const Buffer& one = buffer[i];
    if (probe < one.begin || probe >= one.end) continue;
    return Text(Name(Space::kLocal), " buffer made at ", one.made.file, ':', one.made.line,
                one.slot < 0 ? "" : Text(" slot ", +one.slot), ", bytes [", static_cast<int64_t>(begin - one.begin),
                ", ", static_cast<int64_t>(end - one.begin), ") of ", one.end - one.begin);
  }
  return Text(Name(Space::kLocal), " bytes [", begin, ", ", end, ")");
}

}  // namespace ascend_sim
