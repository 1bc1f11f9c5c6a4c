#include "checker/checker.h"

#include "checker/core_checker.h"

namespace ascend_sim {
namespace {

thread_local std::unique_ptr<checker::LaunchState> reusableState;

}  // namespace

LaunchChecker::LaunchChecker(const Launch& launch, const Options& options, unsigned threads, FaultLog& faults)
    : state_(reusableState ? std::move(reusableState) : std::make_unique<checker::LaunchState>()) {
  state_->races.Start(launch, faults);
  state_->workspace.Start(launch);
  state_->serial = state_->serials.Next();
  // With automatic synchronisation, the checks of the unified buffer add the order that those of global memory need.
  state_->transcripts.Start(options.fastPaths.sharedChecks && !options.autoSync && launch.blockDim > 2 * threads);
}

LaunchChecker::~LaunchChecker() { reusableState = std::move(state_); }

void LaunchChecker::BetweenRounds() { state_->races.PublishLogs(); }
void LaunchChecker::AtBarrier() { state_->races.AtBarrier(); }
void LaunchChecker::AtEnd() { state_->races.AtEnd(); }

CoreChecker::CoreChecker() = default;
CoreChecker::~CoreChecker() = default;

void CoreChecker::Start(CoreState& core, LaunchChecker& launch) {
  if (!impl_) impl_ = std::make_unique<checker::CoreCheckerImpl>();
  impl_->Start(core, *launch.state_);
}

void CoreChecker::OnInstruction(const Instruction& instruction) { impl_->OnInstruction(instruction); }

uint64_t CoreChecker::OnScalarLoad(const Instruction& instruction, uint64_t bits) {
  return impl_->OnScalarLoad(instruction, bits);
}

void CoreChecker::RequireInitialized(const Instruction& instruction, const Region& region, const char* outcome) {
  impl_->RequireInitialized(instruction, region, outcome);
}

bool CoreChecker::HoldsGarbage(const Region& region) { return impl_->HoldsGarbage(region); }
void CoreChecker::Finish() { impl_->Finish(); }

std::shared_ptr<const checker::Release> CoreChecker::MakeRelease(Pipe pipe) { return impl_->MakeRelease(pipe); }
void CoreChecker::Acquire(const std::vector<const checker::Release*>& releases) { impl_->Acquire(releases); }
void CoreChecker::BeforeWait() { impl_->BeforeWait(); }
void CoreChecker::OnLoopGoesOn() { impl_->OnLoopGoesOn(); }
void CoreChecker::BetweenRounds() { impl_->BetweenRounds(); }

}  // namespace ascend_sim
