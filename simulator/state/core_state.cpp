#include "state/core_state.h"

namespace ascend_sim {

void CoreState::Reset(const Launch& launch, const Options& options, uint32_t block) {
  launch_ = &launch;
  options_ = &options;
  block_ = block;
  issued_ = 0;
  lastSite_ = {};
  registers = {};
  flags = {};
  buffers = {};
  memory_.Reset(RefillsGarbage(launch, options), launch.memory.data(), options.fastPaths);
}

void CoreState::Fail(FaultKind kind, Op op, Site site, const std::string& headline, const std::string& help,
                     const std::string& place) const {
  Fail({kind, headline, place, {{"call", Info(op).pipe, op, site, block_, issued_ + 1}}, {}, help, {}});
}

void CoreState::Fail(const Report& report) const { throw MakeFault(GetLaunch(), report); }

void CoreState::RequireNoLeaks() const {
  const auto leak = [&](Pipe pipe, Op op, const IssuePoint& point, const std::string& what, const std::string& help) {
    Fail({FaultKind::kLeak,
          Text("the kernel ends with ", what),
          {},
          {{"set", pipe, op, point.site, block_, point.instruction}},
          "The core keeps that state, and the next kernel on it misbehaves.",
          help,
          {}});
  };
  for (int event = 0; event < kEvents; ++event) {
    if (flags.raised[event] == 0) continue;
    const int id = __builtin_ctz(flags.raised[event]);
    leak(EventAt(event).from, Op::kSetFlag, flagSet[event][id],
         Text("flag ", Name(EventAt(event)), ' ', id, " still raised"),
         "pair every SetFlag with one WaitFlag, the last one of a loop too.");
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
