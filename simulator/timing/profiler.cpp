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

Profiler::Profiler(ProfileSettings settings, Listener listener)
    : settings_(std::move(settings)), listener_(std::move(listener)) {
  for (const auto& [name, factor] : settings_.scale) CheckScale(name, factor);
}

std::vector<TraceSlice> LaunchProfile::Trace() const {
  if (!log) {
    throw std::invalid_argument(Text("this launch of ", name,
                                     " has no timeline, because the profile's logs had reached their limit; "
                                     "profile fewer launches, or raise max_bytes"));
  }
  std::vector<TraceSlice> trace;
  LaunchProfile again = *this;
  timing::Replay(*log, again, &trace);
  return trace;
}

}  // namespace ascend_sim
