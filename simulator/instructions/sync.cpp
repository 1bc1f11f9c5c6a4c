// Flags and barriers. The simulator executes instructions in the order of the source, so a wait never has to block. The
// checker and the timing model work out which instructions could overlap on a device.
#include "instructions/sync.h"

#include "instructions/call.h"

namespace ascend_sim {
namespace {

std::string FlagName(Event event, int32_t id) { return Text(Name(event), ' ', id); }

[[gnu::cold, gnu::noinline]] void FailFlag(Core& core, Op op, int32_t id, Site site) {
  InstructionBuilder(core, op, site).RequireRange("the flag's id", id, 0, kFlagsPerEvent - 1);
}

[[gnu::always_inline]] inline void RequireFlag(Core& core, Op op, int32_t id, Site site) {
  if (id < 0 || id >= kFlagsPerEvent) FailFlag(core, op, id, site);
}

[[noreturn, gnu::cold, gnu::noinline]] void FailSetTwice(const Core& core, Event event, int32_t id, Site site) {
  const IssuePoint& first = core.flagSet[EventIndex(event)][id];
  core.Fail({FaultKind::kDeadlock,
             Text("flag ", FlagName(event, id), " is set twice with no wait between"),
             {},
             {{"set", event.from, Op::kSetFlag, first.site, core.Block(), first.instruction},
              {"set", event.from, Op::kSetFlag, site, core.Block(), core.Issued() + 1}},
             "A flag is one bit, so the second wait for it would never end.",
             "wait for the flag before setting it again, or take another id from AllocEventID.",
             {}});
}

[[noreturn, gnu::cold, gnu::noinline]] void FailNeverSet(const Core& core, Event event, int32_t id, Site site) {
  core.Fail({FaultKind::kDeadlock,
             Text("a wait for flag ", FlagName(event, id), ", which is not set"),
             {},
             {{"wait", event.to, Op::kWaitFlag, site, core.Block(), core.Issued() + 1}},
             "No SetFlag with this event and id comes before the wait, so the pipe would stop for good.",
             "set the flag first; a loop that waits at its top needs one SetFlag before it starts.",
             {}});
}

}  // namespace

void RaiseFlag(Core& core, Event event, int32_t id, Site site) {
  RequireFlag(core, Op::kSetFlag, id, site);
  uint8_t& raised = core.flags.raised[EventIndex(event)];
  if ((raised >> id & 1) != 0) FailSetTwice(core, event, id, site);
  raised |= 1 << id;
  core.flagSet[EventIndex(event)][id] = {site, core.Issued() + 1};
  core.IssueSync(Op::kSetFlag, event.from, event.to, static_cast<uint8_t>(id), site);
}

void AwaitFlag(Core& core, Event event, int32_t id, Site site) {
  RequireFlag(core, Op::kWaitFlag, id, site);
  uint8_t& raised = core.flags.raised[EventIndex(event)];
  if ((raised >> id & 1) == 0) FailNeverSet(core, event, id, site);
  raised &= ~(1 << id);
  core.IssueSync(Op::kWaitFlag, event.to, event.from, static_cast<uint8_t>(id), site);
}

int32_t UnreservedFlag(Core& core, Event event, Site site) {
  const int32_t id = __builtin_ctz(~uint32_t{core.flags.reserved[EventIndex(event)]});
  if (id == kFlagsPerEvent) {
    core.Fail(FaultKind::kBadParameter, Op::kSetFlag, site, Text("all 8 ids of ", Name(event), " are in use"),
              "release ids, or use fewer queue buffers: each holds one.");
  }
  return id;
}

[[gnu::flatten]] void SetFlag(Event event, int32_t id, Site site) {
  OnCore([&](Core& core) { RaiseFlag(core, event, id, site); });
}

[[gnu::flatten]] void WaitFlag(Event event, int32_t id, Site site) {
  OnCore([&](Core& core) { AwaitFlag(core, event, id, site); });
}

int32_t FreeEventId(Event event, bool reserve, Site site) {
  return OnCore([&](Core& core) {
    const int32_t id = UnreservedFlag(core, event, site);
    if (reserve) core.flags.reserved[EventIndex(event)] |= 1 << id;
    return id;
  });
}

void ReleaseEventId(Event event, int32_t id, Site site) {
  OnCore([&](Core& core) {
    RequireFlag(core, Op::kQueue, id, site);
    core.flags.reserved[EventIndex(event)] &= ~(1 << id);
  });
}

void PipeBarrier(Pipe pipe, Site site) {
  OnCore([&](Core& core) { core.IssueSync(Op::kPipeBarrier, pipe, Pipe::kS, 0, site); });
}

void PipeBarrierAll(Site site) {
  OnCore([&](Core& core) { core.Issue(Instruction(Op::kPipeBarrierAll, site)); });
}

void SyncAll(Site site) {
  OnCore([&](Core& core) {
    InstructionBuilder builder(core, Op::kSyncAll, site);
    const uint32_t cores = core.GetOptions().chip.cores;
    if (core.GetLaunch().blockDim > cores) {
      builder.Fail(FaultKind::kDeadlock,
                   Text("SyncAll waits for more blocks than the chip's ", cores, " cores can run at once"),
                   "start no more blocks than there are vector cores.");
    }
    if (!core.registers.maySyncAll) {
      builder.Fail(FaultKind::kDeadlock, "SyncAll in a kernel of type KERNEL_TYPE_AIV_ONLY",
                   "declare KERNEL_TYPE_MIX_AIV_1_0, which sets up the barrier's hardware.");
    }
    core.Issue(builder.instruction);
    core.Pause(StopReason::kAtBarrier, builder.instruction);
  });
}

}  // namespace ascend_sim
