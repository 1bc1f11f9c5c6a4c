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

void IssueWithMoreSets(Core& core, Op op, Pipe pipe, Pipe otherPipe, int32_t id, Site site) {
  Instruction instruction = SyncInstruction(op, pipe, otherPipe, id, site);
  instruction.mode = 1;
  core.Issue(instruction);
}

// The documents call this undefined, but shipped operators do it, and expect each wait to pair with one set.
[[gnu::cold, gnu::noinline]] void SetAgain(Core& core, Event event, int32_t id, Site site) {
  const IssuePoint& first = core.flagSet[EventIndex(event)][id];
  const IssuePoint second = {core.WithCallers(site), core.Issued() + 1};
  core.faults.Add({FaultKind::kDeadlock, first.site, site, Severity::kWarning}, second.instruction, [&]() -> Report {
    return {
        FaultKind::kDeadlock,
        Text("flag ", FlagName(event, id), " is set twice with no wait between"),
        {},
        {{"set", event.from, Op::kSetFlag, first.site, core.Block(), first.instruction},
         {"set", event.from, Op::kSetFlag, second.site, core.Block(), second.instruction}},
        "The vendor's documents say that this is undefined and may hang, but some of its operators do it. Here, each "
        "wait pairs with one set.",
        "wait for the flag before setting it again, or take another id from AllocEventID. FetchEventID gives the same "
        "id each time.",
        {}};
  });
  core.extraSets.push_back({event, id, second});
  IssueWithMoreSets(core, Op::kSetFlag, event.from, event.to, id, site);
}

// Returns false if the flag was set only once.
[[gnu::cold, gnu::noinline]] bool WaitWithMoreSets(Core& core, Event event, int32_t id, Site site) {
  const auto next = std::find_if(core.extraSets.begin(), core.extraSets.end(), [&](const CoreState::ExtraSet& set) {
    return EventIndex(set.event) == EventIndex(event) && set.id == id;
  });
  if (next == core.extraSets.end()) return false;
  core.flagSet[EventIndex(event)][id] = next->point;
  core.extraSets.erase(next);
  IssueWithMoreSets(core, Op::kWaitFlag, event.to, event.from, id, site);
  return true;
}

[[noreturn, gnu::cold, gnu::noinline]] void FailBarrierAfterTwoSets(const Core& core, Site site) {
  const CoreState::ExtraSet& set = core.extraSets.front();
  core.Fail({FaultKind::kDeadlock,
             Text("PipeBarrier<PIPE_ALL> comes while flag ", FlagName(set.event, set.id), " is set twice"),
             {},
             {{"wait", Pipe::kS, Op::kPipeBarrierAll, site, core.Block(), core.Issued() + 1},
              {"set", set.event.from, Op::kSetFlag, set.point.site, core.Block(), set.point.instruction}},
             "The vendor's documents say that such a barrier hangs.",
             "wait for the flag before setting it again, or take another id from AllocEventID.",
             {}});
}

[[noreturn, gnu::cold, gnu::noinline]] void FailNeverSet(const Core& core, Event event, int32_t id, Site site) {
  core.Fail({FaultKind::kDeadlock,
             Text("a wait for flag ", FlagName(event, id), ", which is not set"),
             {},
             {{"wait", event.to, Op::kWaitFlag, core.WithCallers(site), core.Block(), core.Issued() + 1}},
             "No SetFlag with this event and id comes before the wait, so the pipe would stop for good.",
             "set the flag first; a loop that waits at its top needs one SetFlag before it starts.",
             {}});
}

}  // namespace

void RaiseFlag(Core& core, Event event, int32_t id, Site site) {
  RequireFlag(core, Op::kSetFlag, id, site);
  uint8_t& raised = core.flags.raised[EventIndex(event)];
  if ((raised >> id & 1) != 0) return SetAgain(core, event, id, site);
  raised |= 1 << id;
  core.flagSet[EventIndex(event)][id] = {{site.file, site.line, site.callers}, core.Issued() + 1};
  core.IssueSync(Op::kSetFlag, event.from, event.to, static_cast<uint8_t>(id), site);
}

void AwaitFlag(Core& core, Event event, int32_t id, Site site) {
  RequireFlag(core, Op::kWaitFlag, id, site);
  uint8_t& raised = core.flags.raised[EventIndex(event)];
  if ((raised >> id & 1) == 0) FailNeverSet(core, event, id, site);
  if (!core.extraSets.empty() && WaitWithMoreSets(core, event, id, site)) return;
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
  OnCore([&](Core& core) { RaiseFlag(core, event, id, core.Device() != nullptr ? core.WithCallers(site) : site); });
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
  OnCore([&](Core& core) {
    if (!core.extraSets.empty()) FailBarrierAfterTwoSets(core, site);
    core.Issue(Instruction(Op::kPipeBarrierAll, site));
  });
}

}  // namespace ascend_sim
