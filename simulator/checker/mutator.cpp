#include "ascend_sim/mutator.h"

#include "machine/instruction.h"

namespace ascend_sim {

bool Mutator::Suppresses(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::kSetFlag:
    case Op::kWaitFlag:
    case Op::kPipeBarrier:
    case Op::kPipeBarrierAll:
    case Op::kSyncAll:
    case Op::kDuplicate:
      return Hides(instruction.site, Info(instruction.op).name);
    default:
      return false;
  }
}

bool Mutator::SuppressesPadding(const Instruction& copy) { return Hides(copy.site, "Padding"); }

bool Mutator::Hides(Site site, const char* what) {
  if (hidden_) return site.line == hidden_->line && hidden_->what == what && hidden_->file == site.file;
  const std::lock_guard lock(mutex_);
  reached_.emplace(site.file, site.line, what);
  return false;
}

std::vector<Mutant> Mutator::Reached() const {
  const std::lock_guard lock(mutex_);
  std::set<Mutant> mutants;
  for (const auto& [file, line, what] : reached_) mutants.insert({file, line, what});
  return {mutants.begin(), mutants.end()};
}

}  // namespace ascend_sim
