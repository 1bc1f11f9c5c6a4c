#include "checker/races/core_order.h"

#include <algorithm>

namespace ascend_sim::checker {

void CoreOrder::Acquire(uint64_t number, const std::vector<const Release*>& releases) {
  auto known = Now() ? *Now() : std::map<uint32_t, Progress>();
  const auto join = [&](uint32_t core, const Progress& progress) {
    Progress& own = known[core];
    own.lastRelease = std::max(own.lastRelease, progress.lastRelease);
    own.clock.Join(progress.clock);
  };
  for (const Release* release : releases) {
    join(release->core, release->own);
    if (!release->others) continue;
    for (const auto& [core, progress] : *release->others) join(core, progress);
  }
  history_.emplace_back(number, std::make_shared<const std::map<uint32_t, Progress>>(std::move(known)));
}

bool CoreOrder::Knows(const Release& release) const {
  return KnownAt(UINT64_MAX, release.core).lastRelease >= release.own.lastRelease;
}

Progress CoreOrder::KnownAt(uint64_t number, uint32_t other) const {
  const auto after =
      std::partition_point(history_.begin(), history_.end(), [&](const auto& entry) { return entry.first < number; });
  if (after == history_.begin()) return {};
  const auto& known = *std::prev(after)->second;
  const auto found = known.find(other);
  return found == known.end() ? Progress{} : found->second;
}

}  // namespace ascend_sim::checker
