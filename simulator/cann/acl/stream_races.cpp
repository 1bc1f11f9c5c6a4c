#include "cann/acl/stream_races.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include "support/text.h"

namespace ascend_sim {
namespace {

struct User {
  std::shared_ptr<const Task> task;
  Use use;
};

// Bytes that have the same users: at most one writer, and since then the last reader and atomic writer of each stream.
struct Segment {
  uintptr_t end;
  std::vector<User> users;
};

class History {
 public:
  // Calls visit(bytes, user) for each user of a part of `bytes`.
  template <class Visit>
  void ForEachUser(Bytes bytes, const Visit& visit) const {
    auto segment = segments_.upper_bound(bytes.begin);
    if (segment != segments_.begin() && std::prev(segment)->second.end > bytes.begin) --segment;
    for (; segment != segments_.end() && segment->first < bytes.end; ++segment) {
      const Bytes shared = {std::max(segment->first, bytes.begin), std::min(segment->second.end, bytes.end)};
      for (const User& user : segment->second.users) visit(shared, user);
    }
  }

  void Forget(Bytes bytes) {
    const auto first = SplitAt(bytes.begin);
    segments_.erase(first, SplitAt(bytes.end));
  }

  void Add(Bytes bytes, const User& user) {
    if (segments_.size() >= sweepAt_) Sweep();
    if (user.use == Use::kWrite) Forget(bytes);
    SplitAt(bytes.end);
    auto segment = SplitAt(bytes.begin);
    for (uintptr_t at = bytes.begin; at < bytes.end; at = segment++->second.end) {
      if (segment == segments_.end() || segment->first > at) {
        const uintptr_t end = segment == segments_.end() ? bytes.end : std::min(segment->first, bytes.end);
        segment = segments_.insert(segment, {at, {end, {}}});
      }
      std::vector<User>& users = segment->second.users;
      const auto replaced = [&](const User& old) {
        return !old.task->MayBeRunning() || (old.use == user.use && old.task->stream == user.task->stream);
      };
      users.erase(std::remove_if(users.begin(), users.end(), replaced), users.end());
      users.push_back(user);
    }
  }

  std::mutex mutex;

 private:
  using Segments = std::map<uintptr_t, Segment>;
  static constexpr size_t kFirstSweep = 1024;

  // Returns the first segment that starts at `address` or later.
  Segments::iterator SplitAt(uintptr_t address) {
    const auto next = segments_.lower_bound(address);
    if (next == segments_.begin() || std::prev(next)->second.end <= address) return next;
    Segment& across = std::prev(next)->second;
    const auto rest = segments_.insert(next, {address, across});
    across.end = address;
    return rest;
  }

  // Drops the segments whose users have all ended. It runs each time that their number has doubled.
  void Sweep() {
    for (auto segment = segments_.begin(); segment != segments_.end();) {
      const std::vector<User>& users = segment->second.users;
      const bool live =
          std::any_of(users.begin(), users.end(), [](const User& user) { return user.task->MayBeRunning(); });
      segment = live ? std::next(segment) : segments_.erase(segment);
    }
    sweepAt_ = std::max(kFirstSweep, 2 * segments_.size());
  }

  Segments segments_;  // by their first addresses
  size_t sweepAt_ = kFirstSweep;
};

History& TheHistory() {
  static History& history = *new History;  // A program's static destructors may still free memory.
  return history;
}

void Report(Bytes bytes, const User& early, const Task& late) {
  ReportMistake({FaultKind::kCoreRace, late.site,
                 Text(late.name, " does not wait for ", early.task->name, early.task->site.At()), Describe(bytes),
                 Text("On a device the earlier task may still be ", early.use == Use::kRead ? "reading" : "writing",
                      " these bytes."),
                 late.stream == nullptr
                     ? "call aclrtSynchronizeStream on that task's stream first."
                     : "call aclrtRecordEvent after the earlier task, and aclrtStreamWaitEvent on the other stream."});
}

// A kernel uses many small ranges, most of which adjoin each other.
void Merge(std::vector<UsedBytes>& uses) {
  std::sort(uses.begin(), uses.end(), [](const UsedBytes& a, const UsedBytes& b) {
    return std::tie(a.use, a.bytes.begin) < std::tie(b.use, b.bytes.begin);
  });
  size_t kept = 0;
  for (const UsedBytes& next : uses) {
    if (kept > 0 && uses[kept - 1].use == next.use && uses[kept - 1].bytes.end >= next.bytes.begin) {
      uses[kept - 1].bytes.end = std::max(uses[kept - 1].bytes.end, next.bytes.end);
    } else if (next.bytes.Size() != 0) {
      uses[kept++] = next;
    }
  }
  uses.resize(kept);
}

// Checks the uses of one task. It reports each earlier task once.
bool Check(const History& history, const std::vector<UsedBytes>& uses, const Task& task) {
  std::vector<const Task*> reported;
  for (const auto& [bytes, use] : uses) {
    history.ForEachUser(bytes, [&, use = use](Bytes shared, const User& user) {
      if ((use == user.use && use != Use::kWrite) || task.Follows(*user.task)) return;
      if (std::find(reported.begin(), reported.end(), user.task.get()) != reported.end()) return;
      reported.push_back(user.task.get());
      Report(shared, user, task);
    });
  }
  return !reported.empty();
}

}  // namespace

bool CheckUse(const UsedBytes& used, const Task& task) {
  const std::scoped_lock lock(TheHistory().mutex);
  return Check(TheHistory(), {used}, task);
}

void NoteUses(std::vector<UsedBytes> uses, const std::shared_ptr<const Task>& task) {
  Merge(uses);
  const std::scoped_lock lock(TheHistory().mutex);
  Check(TheHistory(), uses, *task);
  for (const auto& [bytes, use] : uses) TheHistory().Add(bytes, {task, use});
}

std::vector<UsedBytes> UnfinishedUses(Bytes bytes) {
  std::vector<UsedBytes> uses;
  const std::scoped_lock lock(TheHistory().mutex);
  TheHistory().ForEachUser(bytes, [&](Bytes shared, const User& user) {
    if (user.task->MayBeRunning()) uses.push_back({shared, user.use});
  });
  return uses;
}

void ForgetUses(Bytes bytes) {
  const std::scoped_lock lock(TheHistory().mutex);
  TheHistory().Forget(bytes);
}

}  // namespace ascend_sim
