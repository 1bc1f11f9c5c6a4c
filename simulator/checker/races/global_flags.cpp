#include "checker/races/global_flags.h"

#include <algorithm>

namespace ascend_sim::checker {

void Signals::Reset() {
  if (posted_ == 0) return;
  posted_ = 0;
  lowest_ = UINT64_MAX;
  highest_ = 0;
  table_.clear();
  members_.clear();
  polled_.Clear();
}

void Signals::Post(uint32_t core, const Access& write, const uint8_t* host, const Progress& known) {
  const Range bytes = Hull(write.region);
  const std::lock_guard lock(mutex_);
  lowest_.store(std::min(lowest_.load(), bytes.begin), std::memory_order_release);
  highest_.store(std::max(highest_.load(), bytes.end), std::memory_order_release);
  Member& member = members_[core];
  Table::iterator post;
  if (member.posts.size() < kMostPosts) {
    post = table_.emplace(bytes.begin, Signal());
  } else {
    auto oldest = table_.extract(member.posts.front());
    member.posts.pop_front();
    oldest.key() = bytes.begin;
    post = table_.insert(std::next(member.posts.back()), std::move(oldest));
  }
  member.posts.push_back(post);
  Signal& signal = post->second;
  signal = {core, write.number, ++posted_, known, member.Now(), std::move(signal.before)};
  signal.own[Pipe::kS] = write.number;
  signal.before.assign(host, host + (bytes.end - bytes.begin));
}

void Signals::AddCuts(uint32_t core, Pipe pipe, std::vector<uint64_t>& numbers) {
  if (highest_ == 0) return;
  const std::lock_guard lock(mutex_);
  const Member& member = members_[core];
  for (const Progress& progress : member.heard) numbers.push_back(progress[pipe]);
  for (const auto post : member.posts) numbers.push_back(post->second.own[pipe]);
}

// The signals in `bytes` that the core has not heard of, latest first.
std::vector<Signals::Table::const_iterator> Signals::News(uint32_t core, Range bytes) {
  const Knowledge known = members_[core].Now();
  std::vector<Table::const_iterator> news;
  for (auto at = table_.lower_bound(bytes.begin - std::min(bytes.begin, kLargestFlag));
       at != table_.end() && at->first < bytes.end; ++at) {
    const Signal& signal = at->second;
    if (signal.core == core || at->first + signal.before.size() <= bytes.begin) continue;
    if (known && known->count(signal.core) != 0) {
      const Learnt& learnt = known->at(signal.core);
      if (learnt.lastSignal >= signal.number) continue;
    }
    news.emplace_back(at);
  }
  std::sort(news.begin(), news.end(), [](auto a, auto b) { return a->second.order > b->second.order; });
  return news;
}

bool Signals::Load(uint32_t core, Moment now, Range bytes, uint8_t* data) {
  const std::lock_guard lock(mutex_);
  const auto news = News(core, bytes);
  Member& member = members_[core];
  if (news.empty() && member.misled.count(bytes.begin) == 0) return false;
  Misled& misled = member.misled.try_emplace(bytes.begin, Misled{now, 1}).first->second;
  if (misled.last.pass != now.pass) {
    if (misled.last.writes == now.writes) {
      member.misled.erase(bytes.begin);
      polled_.Add(bytes);
      Acquire(member, now.number, news);
      return true;
    }
    misled = {now, misled.passes + 1};
  }
  if (misled.passes > kMostMisled) return false;
  for (const auto at : news) {
    const std::vector<uint8_t>& before = at->second.before;
    const Range part = bytes & Range{at->first, at->first + before.size()};
    std::copy_n(before.data() + (part.begin - at->first), part.end - part.begin, data + (part.begin - bytes.begin));
  }
  return false;
}

void Signals::Acquire(Member& member, uint64_t number, const std::vector<Table::const_iterator>& news) {
  auto known = member.Now() ? *member.Now() : std::map<uint32_t, Learnt>();
  const auto learn = [&](uint32_t core, const Learnt& learnt) {
    Learnt& own = known[core];
    own.lastSignal = std::max(own.lastSignal, learnt.lastSignal);
    own.progress.Join(learnt.progress);
  };
  for (const auto at : news) {
    const Signal& signal = at->second;
    learn(signal.core, {signal.number, signal.own});
    members_[signal.core].heard.push_back(signal.own);
    if (!signal.others) continue;
    for (const auto& [core, learnt] : *signal.others) learn(core, learnt);
  }
  member.history.emplace_back(number, std::make_shared<const std::map<uint32_t, Learnt>>(std::move(known)));
}

bool Signals::Orders(uint32_t earlyCore, const Access& early, uint32_t lateCore, const Access& late) const {
  const auto member = members_.find(lateCore);
  if (member == members_.end()) return false;
  const auto& history = member->second.history;
  const auto after = std::partition_point(history.begin(), history.end(),
                                          [&](const auto& entry) { return entry.first < late.number; });
  if (after == history.begin()) return false;
  const auto& known = *std::prev(after)->second;
  const auto learnt = known.find(earlyCore);
  return learnt != known.end() && learnt->second.progress[early.OnPipe()] >= early.number;
}

}  // namespace ascend_sim::checker
