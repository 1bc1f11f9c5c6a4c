#include "checker/checker.h"

#include "checker/core_checker.h"

namespace ascend_sim {
namespace {

thread_local std::unique_ptr<checker::CoreRaces> reusableRaces;

}  // namespace

LaunchChecker::LaunchChecker(const Launch& launch, FaultLog& faults)
    : races_(reusableRaces ? std::move(reusableRaces) : std::make_unique<checker::CoreRaces>()) {
  races_->Start(launch, faults);
}

LaunchChecker::~LaunchChecker() { reusableRaces = std::move(races_); }

void LaunchChecker::AtBarrier() { races_->AtBarrier(); }
void LaunchChecker::AtEnd() { races_->AtEnd(); }

CoreChecker::CoreChecker() = default;
CoreChecker::~CoreChecker() = default;

void CoreChecker::Start(CoreState& core, LaunchChecker& launch) {
  if (!impl_) impl_ = std::make_unique<checker::CoreCheckerImpl>();
  impl_->Start(core, *launch.races_);
}

void CoreChecker::OnInstruction(const Instruction& instruction) { impl_->OnInstruction(instruction); }

uint64_t CoreChecker::OnScalarLoad(const Instruction& instruction, uint64_t bits) {
  return impl_->OnScalarLoad(instruction, bits);
}

void CoreChecker::RequireInitialized(const Instruction& instruction, const Region& region, const char* outcome) {
  impl_->RequireInitialized(instruction, region, outcome);
}

void CoreChecker::Finish() { impl_->Finish(); }

}  // namespace ascend_sim
