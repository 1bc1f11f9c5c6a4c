#include "checker/races/core_order.h"

#include <algorithm>

namespace ascend_sim::checker {

namespace {

// Returns the place at which `core` is, or would be.
template <class List>
auto PlaceOf(List& known, uint32_t core) {
  return std::partition_point(known.begin(), known.end(),
                              [&](const Progress& progress) { return progress.core < core; });
}

Progress Find(const std::vector<Progress>& known, uint32_t core) {
  const auto found = PlaceOf(known, core);
  return found != known.end() && found->core == core ? *found : Progress{};
}

}  // namespace

void CoreOrder::Acquire(uint64_t number, const std::vector<const Release*>& releases) {
  auto known = Now() ? *Now() : std::vector<Progress>();
  const auto join = [&](const Progress& progress) {
    auto own = PlaceOf(known, progress.core);
    if (own == known.end() || own->core != progress.core) own = known.insert(own, progress);
    own->lastRelease = std::max(own->lastRelease, progress.lastRelease);
    own->clock.Join(progress.clock);
  };
  for (const Release* release : releases) {
    join(release->own);
    if (release->others) std::for_each(release->others->begin(), release->others->end(), join);
  }
  history_.emplace_back(number, std::make_shared<const std::vector<Progress>>(std::move(known)));
}

bool CoreOrder::Knows(const Release& release) const {
  return HasAcquired() && Find(*history_.back().second, release.own.core).lastRelease >= release.own.lastRelease;
}

Progress CoreOrder::KnownAt(uint64_t number, uint32_t other) const {
  const auto after =
      std::partition_point(history_.begin(), history_.end(), [&](const auto& entry) { return entry.first < number; });
  return after == history_.begin() ? Progress{} : Find(*std::prev(after)->second, other);
}

}  // namespace ascend_sim::checker
