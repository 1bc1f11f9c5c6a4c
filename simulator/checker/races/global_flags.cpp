#include "checker/races/global_flags.h"

#include <algorithm>
#include <utility>

namespace ascend_sim::checker {

void GlobalFlags::Reset(uint32_t cores) {
  if (writes_.size() < cores) writes_.resize(cores);
  if (entries_ == 0) return;
  entries_ = 0;
  lowest_ = UINT64_MAX;
  highest_ = 0;
  byBlock_ = {};
  for (std::deque<Write>& writes : writes_) writes.clear();
}

// Adds the write to each block that its bytes reach, starting with the block that contains `from`.
void GlobalFlags::Index(Write& write, uint64_t from) {
  for (uint64_t block = from / kBlockBytes; block * kBlockBytes < write.bytes.end; ++block)
    byBlock_[block].push_back(&write);
}

// Merging keeps the memory small when a kernel writes an array one integer at a time. A core that polls the first
// integer then acquires what the writer knew at the last one. That could hide a race on data which was written between
// the two. So such writes stay apart, unless the core already has very many entries.
bool GlobalFlags::Merge(Write& write, const uint8_t* host) {
  constexpr size_t kManyEntries = 4096;
  std::deque<Write>& own = writes_[write.release.own.core];
  const auto fits = [&](const Write& old) {
    if (old.release.own.core != write.release.own.core || old.round != write.round || old.atomic != write.atomic)
      return false;
    if (old.bytes.begin == write.bytes.begin && old.bytes.end == write.bytes.end) return true;
    return old.line == write.line && old.bytes.begin <= write.bytes.begin && write.bytes.begin <= old.bytes.end &&
           write.bytes.end - old.bytes.begin <= kMaxFlagBytes &&
           (old.ordinal + 1 == write.ordinal || write.bytes.end <= old.bytes.end || own.size() >= kManyEntries);
  };
  Write* old = !own.empty() && fits(own.back()) ? &own.back() : nullptr;
  for (const uint64_t address : {write.bytes.begin, write.bytes.begin - 1}) {
    const auto found = old == nullptr ? byBlock_.find(address / kBlockBytes) : byBlock_.end();
    if (found == byBlock_.end()) continue;
    for (auto at = found->second.rbegin(); old == nullptr && at != found->second.rend() && (*at)->round == write.round;
         ++at)
      old = fits(**at) ? *at : nullptr;
  }
  if (old == nullptr) return false;
  if (write.bytes.end > old->bytes.end) {
    old->before.insert(old->before.end(), host + (old->bytes.end - write.bytes.begin),
                       host + (write.bytes.end - write.bytes.begin));
    Index(*old, std::exchange(old->bytes.end, write.bytes.end) + kBlockBytes - 1);
  }
  old->ordinal = write.ordinal;
  write.release.own.clock.Join(old->release.own.clock);
  old->release = std::move(write.release);
  return true;
}

void GlobalFlags::RecordWrite(Write write, const uint8_t* host) {
  const std::lock_guard lock(mutex_);
  lowest_.store(std::min(lowest_.load(), write.bytes.begin), std::memory_order_release);
  highest_.store(std::max(highest_.load(), write.bytes.end), std::memory_order_release);
  if (Merge(write, host)) return;
  write.before.assign(host, host + (write.bytes.end - write.bytes.begin));
  write.order = ++entries_;
  Write& stored = writes_[write.release.own.core].emplace_back(std::move(write));
  Index(stored, stored.bytes.begin);
}

// This needs no lock, because only `core` changes its own entries.
void GlobalFlags::AddSyncPoints(uint32_t core, Pipe pipe, std::vector<uint64_t>& numbers) const {
  for (const Write& write : writes_[core]) numbers.push_back(write.release.own.clock[pipe]);
}

bool GlobalFlags::OnLoad(const Load& load, CoreOrder& order, uint8_t* data) {
  const std::lock_guard lock(mutex_);
  std::vector<const Release*> acquired;
  std::vector<const Write*> hidden;
  for (uint64_t block = load.bytes.begin / kBlockBytes; block * kBlockBytes < load.bytes.end; ++block) {
    const auto found = byBlock_.find(block);
    if (found == byBlock_.end()) continue;
    const Range part = load.bytes & Range{block * kBlockBytes, (block + 1) * kBlockBytes};
    for (auto at = found->second.rbegin(); at != found->second.rend(); ++at) {
      const Write& write = **at;
      if ((write.bytes & part).Empty()) continue;
      if (write.release.own.core != load.core && !order.Knows(write.release)) {
        write.round < load.seesRoundsBefore ? acquired.push_back(&write.release) : hidden.push_back(&write);
      } else if (!write.atomic && write.release.own.core != load.core && write.bytes.begin <= part.begin &&
                 part.end <= write.bytes.end) {
        break;  // The core knows of this write, which has replaced all older ones.
      }
    }
  }
  std::sort(hidden.begin(), hidden.end(), [](const Write* a, const Write* b) { return a->order > b->order; });
  for (const Write* write : hidden) {
    const Range part = load.bytes & write->bytes;
    std::copy_n(write->before.data() + (part.begin - write->bytes.begin), part.end - part.begin,
                data + (part.begin - load.bytes.begin));
  }
  if (!acquired.empty()) order.Acquire(load.number, acquired);
  return !acquired.empty();
}

}  // namespace ascend_sim::checker
