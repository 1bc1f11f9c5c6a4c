#include "checker/checker.h"

#include "checker/core_checker.h"

namespace ascend_sim {
namespace {

thread_local std::unique_ptr<checker::CoreRaces> spareRaces;

}  // namespace

LaunchChecker::LaunchChecker(const Launch& launch, const Options& /*options*/)
    : races_(spareRaces ? std::move(spareRaces) : std::make_unique<checker::CoreRaces>()) {
  races_->Start(launch);
}

LaunchChecker::~LaunchChecker() { spareRaces = std::move(races_); }

void LaunchChecker::AtBarrier() { races_->AtBarrier(); }
void LaunchChecker::AtEnd() { races_->AtEnd(); }

CoreChecker::CoreChecker() = default;
CoreChecker::~CoreChecker() = default;

void CoreChecker::Start(Core& core, LaunchChecker& launch) {
  if (!watch_) watch_ = std::make_unique<checker::CoreWatch>();
  watch_->Start(core, *launch.races_);
}

void CoreChecker::See(const Instruction& instruction) { watch_->See(instruction); }

uint64_t CoreChecker::Observe(const Instruction& instruction, uint64_t bits) {
  return watch_->Observe(instruction, bits);
}

void CoreChecker::RequireInitialized(const Instruction& instruction, const Region& region) {
  watch_->RequireInitialized(instruction, region);
}

void CoreChecker::Finish() { watch_->Finish(); }

}  // namespace ascend_sim
