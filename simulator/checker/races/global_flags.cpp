#include "checker/races/global_flags.h"

#include <algorithm>

namespace ascend_sim::checker {

void GlobalFlags::Reset() {
  if (writeCount_ == 0) return;
  writeCount_ = 0;
  lowest_ = UINT64_MAX;
  highest_ = 0;
  table_.clear();
  cores_.clear();
  polled_.Clear();
}

void GlobalFlags::RecordWrite(uint32_t core, const Access& write, const uint8_t* host, const VectorClock& known) {
  const Range bytes = BoundsOf(write.region);
  const std::lock_guard lock(mutex_);
  lowest_.store(std::min(lowest_.load(), bytes.begin), std::memory_order_release);
  highest_.store(std::max(highest_.load(), bytes.end), std::memory_order_release);
  CoreRecord& record = cores_[core];
  Table::iterator stored;
  if (record.writes.size() < kMaxWritesPerCore) {
    stored = table_.emplace(bytes.begin, FlagWrite());
  } else {
    auto oldest = table_.extract(record.writes.front());
    record.writes.pop_front();
    oldest.key() = bytes.begin;
    stored = table_.insert(std::next(record.writes.back()), std::move(oldest));
  }
  record.writes.push_back(stored);
  FlagWrite& flag = stored->second;
  flag = {core, write.number, ++writeCount_, known, record.Now(), std::move(flag.before)};
  flag.own[Pipe::kS] = write.number;
  flag.before.assign(host, host + (bytes.end - bytes.begin));
}

void GlobalFlags::AddSyncPoints(uint32_t core, Pipe pipe, std::vector<uint64_t>& numbers) {
  if (highest_ == 0) return;
  const std::lock_guard lock(mutex_);
  const CoreRecord& record = cores_[core];
  for (const VectorClock& clock : record.polledClocks) numbers.push_back(clock[pipe]);
  for (const auto stored : record.writes) numbers.push_back(stored->second.own[pipe]);
}

// Returns the writes of flags in `bytes` that the core has not learnt of yet, latest first.
std::vector<GlobalFlags::Table::const_iterator> GlobalFlags::UnseenWrites(uint32_t core, Range bytes) {
  const Knowledge known = cores_[core].Now();
  std::vector<Table::const_iterator> unseen;
  for (auto at = table_.lower_bound(bytes.begin - std::min(bytes.begin, kMaxFlagBytes));
       at != table_.end() && at->first < bytes.end; ++at) {
    const FlagWrite& flag = at->second;
    if (flag.core == core || at->first + flag.before.size() <= bytes.begin) continue;
    if (known && known->count(flag.core) != 0) {
      const KnownProgress& seen = known->at(flag.core);
      if (seen.lastWrite >= flag.number) continue;
    }
    unseen.emplace_back(at);
  }
  std::sort(unseen.begin(), unseen.end(), [](auto a, auto b) { return a->second.order > b->second.order; });
  return unseen;
}

bool GlobalFlags::Load(uint32_t core, LoadTime now, Range bytes, uint8_t* data) {
  const std::lock_guard lock(mutex_);
  const auto unseen = UnseenWrites(core, bytes);
  CoreRecord& record = cores_[core];
  if (unseen.empty() && record.staleLoads.count(bytes.begin) == 0) return false;
  StaleLoad& staleLoads = record.staleLoads.try_emplace(bytes.begin, StaleLoad{now, 1}).first->second;
  if (staleLoads.last.pass != now.pass) {
    if (staleLoads.last.writes == now.writes) {
      record.staleLoads.erase(bytes.begin);
      polled_.Add(bytes);
      Acquire(record, now.number, unseen);
      return true;
    }
    staleLoads = {now, staleLoads.passes + 1};
  }
  if (staleLoads.passes > kMaxStalePasses) return false;
  for (const auto at : unseen) {
    const std::vector<uint8_t>& before = at->second.before;
    const Range part = bytes & Range{at->first, at->first + before.size()};
    std::copy_n(before.data() + (part.begin - at->first), part.end - part.begin, data + (part.begin - bytes.begin));
  }
  return false;
}

void GlobalFlags::Acquire(CoreRecord& record, uint64_t number, const std::vector<Table::const_iterator>& unseen) {
  auto known = record.Now() ? *record.Now() : std::map<uint32_t, KnownProgress>();
  const auto join = [&](uint32_t core, const KnownProgress& seen) {
    KnownProgress& own = known[core];
    own.lastWrite = std::max(own.lastWrite, seen.lastWrite);
    own.clock.Join(seen.clock);
  };
  for (const auto at : unseen) {
    const FlagWrite& flag = at->second;
    join(flag.core, {flag.number, flag.own});
    cores_[flag.core].polledClocks.push_back(flag.own);
    if (!flag.others) continue;
    for (const auto& [core, seen] : *flag.others) join(core, seen);
  }
  record.history.emplace_back(number, std::make_shared<const std::map<uint32_t, KnownProgress>>(std::move(known)));
}

bool GlobalFlags::Orders(uint32_t earlyCore, const Access& early, uint32_t lateCore, const Access& late) const {
  const auto record = cores_.find(lateCore);
  if (record == cores_.end()) return false;
  const auto& history = record->second.history;
  const auto after = std::partition_point(history.begin(), history.end(),
                                          [&](const auto& entry) { return entry.first < late.number; });
  if (after == history.begin()) return false;
  const auto& known = *std::prev(after)->second;
  const auto seen = known.find(earlyCore);
  return seen != known.end() && seen->second.clock[early.OnPipe()] >= early.number;
}

}  // namespace ascend_sim::checker
