#include "support/workers.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "support/per_process.h"

namespace ascend_sim {
namespace {

// Waking a thread takes about this long, so it pays to stay awake as long between launches.
constexpr std::chrono::microseconds kLinger(100);
constexpr std::chrono::milliseconds kWatchPeriod(50);

template <class Done>
bool Linger(Done done) {
  const auto deadline = std::chrono::steady_clock::now() + kLinger;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

// The lock is held for nanoseconds, so a thread that sleeps on it loses far more than it waits.
std::unique_lock<std::mutex> Seize(std::mutex& mutex) {
  if (!Linger([&] { return mutex.try_lock(); })) mutex.lock();
  return {mutex, std::adopt_lock};
}

struct Job {
  const std::function<void(bool)>& work;
  std::atomic<unsigned> helping{0};
};

class Workers {
 public:
  void Offer(Job& job, unsigned helpers) {
    {
      const auto lock = Seize(mutex_);
      Hire(helpers);
      places_.insert(places_.end(), helpers, &job);
      open_ = places_.size();
    }
    offered_.notify_all();
  }

  void Close(Job& job, const std::function<void()>& meanwhile) {
    if (open_ != 0) {
      const auto lock = Seize(mutex_);
      places_.erase(std::remove(places_.begin(), places_.end(), &job), places_.end());
      open_ = places_.size();
    }
    const auto done = [&] { return job.helping == 0; };
    if (Linger(done)) return;
    while (true) {
      meanwhile();
      auto lock = Seize(mutex_);
      if (finished_.wait_for(lock, kWatchPeriod, done)) return;
    }
  }

 private:
  void Hire(unsigned threads) {
    try {
      for (; threads_ < threads; ++threads_) std::thread([this] { Serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the caller does the work if nobody helps
    }
  }

  [[noreturn]] void Serve() {
    while (true) {
      Linger([&] { return open_ != 0; });
      auto lock = Seize(mutex_);
      offered_.wait(lock, [&] { return !places_.empty(); });
      Job& job = *places_.back();
      ++job.helping;
      places_.pop_back();
      open_ = places_.size();
      lock.unlock();
      job.work(false);
      lock = Seize(mutex_);
      --job.helping;
      finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable finished_;
  std::vector<Job*> places_;  // one entry for each helper that a job can still use
  std::atomic<size_t> open_{0};
  unsigned threads_ = 0;
};

}  // namespace

unsigned HostThreads() {
  static const unsigned kThreads = std::max(1U, std::thread::hardware_concurrency());
  return kThreads;
}

void Share(unsigned helpers, const std::function<void(bool)>& work, const std::function<void()>& meanwhile) {
  if (helpers == 0) return work(true);
  auto& workers = PerProcess<Workers>();
  Job job{work};
  workers.Offer(job, helpers);
  work(true);
  workers.Close(job, meanwhile);
}

}  // namespace ascend_sim
