#include "ascend_sim/mutator.h"

#include "machine/core.h"

namespace ascend_sim {

bool Mutator::Suppresses(const Instruction& instruction) {
  const char* name = Info(instruction.op).name;
  switch (instruction.op) {
    case Op::kSetFlag:
      return Hides(instruction.site, name, EventIndex({instruction.pipe, instruction.otherPipe}));
    case Op::kWaitFlag: {
      const int event = EventIndex({instruction.otherPipe, instruction.pipe});
      if (!Hides(instruction.site, name, event)) return false;
      Core::Running()->flags.raised[event] |= 1 << instruction.flag;
      return true;
    }
    case Op::kPipeBarrier:
    case Op::kPipeBarrierAll:
    case Op::kSyncAll:
    case Op::kDuplicate:
      return Hides(instruction.site, name);
    default:
      return false;
  }
}

bool Mutator::SuppressesPadding(const Instruction& copy) { return Hides(copy.site, "Padding"); }

std::string Mutator::Describe(const char* what, int event) {
  if (event == kNoEvent) return what;
  return Text(what, ' ', Name(EventAt(event)));
}

bool Mutator::Hides(Site site, const char* what, int event) {
  if (hidden_)
    return site.line == hidden_->line && hidden_->file == site.file && hidden_->what == Describe(what, event);
  const std::lock_guard lock(mutex_);
  reached_.emplace(site.file, site.line, what, event);
  return false;
}

std::vector<Mutant> Mutator::Reached() const {
  const std::lock_guard lock(mutex_);
  std::set<Mutant> mutants;
  for (const auto& [file, line, what, event] : reached_) mutants.insert({file, line, Describe(what, event)});
  return {mutants.begin(), mutants.end()};
}

}  // namespace ascend_sim
