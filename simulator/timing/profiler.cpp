#include "ascend_sim/profiler.h"

#include <stdexcept>
#include <utility>

#include "support/text.h"
#include "timing/replay.h"

namespace ascend_sim {
namespace {

void CheckScale(const std::string& name, double factor) {
  constexpr double kLimit = 100;
  std::string names;
  bool known = false;
  for (const TimingConstant& constant : TimingConstants()) {
    if (constant.confidence != Confidence::kLow) continue;
    known |= name == constant.name;
    names += Text(names.empty() ? "" : ", ", constant.name);
  }
  if (!known)
    throw std::invalid_argument(Text("scale names '", name, "'; the constants that it can scale are ", names));
  if (!(factor >= 1 / kLimit && factor <= kLimit)) {
    throw std::invalid_argument(
        Text("scale of ", name, " is ", factor, "; it must be from ", 1 / kLimit, " to ", kLimit));
  }
}

}  // namespace

Profiler::Profiler(ProfileSettings settings, Profiler* outer) : settings_(std::move(settings)), outer_(outer) {
  for (const auto& [name, factor] : settings_.scale) CheckScale(name, factor);
}

void Profiler::Add(const std::shared_ptr<LaunchProfile>& launch) {
  if (!MakeRoom(launch->logBytes)) launch->log.reset();
  Append(launch);
}

bool Profiler::MakeRoom(uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (logBytes_ + bytes > settings_.maxLogBytes || (outer_ != nullptr && !outer_->MakeRoom(bytes))) return false;
  logBytes_ += bytes;
  return true;
}

void Profiler::Append(const std::shared_ptr<LaunchProfile>& launch) {
  if (outer_ != nullptr) outer_->Append(launch);
  const std::scoped_lock lock(mutex_);
  launches_.push_back(launch);
}

std::vector<std::shared_ptr<LaunchProfile>> Profiler::Launches() const {
  const std::scoped_lock lock(mutex_);
  return launches_;
}

std::vector<TraceSlice> LaunchProfile::Trace() const {
  if (!log) {
    throw std::invalid_argument(Text("this launch of ", name,
                                     " has no timeline, because the profile's logs had reached their limit of ",
                                     settings.maxLogBytes >> 20, " MiB; profile fewer launches, or raise max_bytes"));
  }
  std::vector<TraceSlice> trace;
  LaunchProfile again = *this;
  timing::Replay(*log, again, &trace);
  return trace;
}

}  // namespace ascend_sim
