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

// Waking a thread takes about this long. So a thread spins for this long before it goes to sleep.
constexpr std::chrono::microseconds kSpinTime(100);
constexpr std::chrono::milliseconds kCallbackPeriod(50);

template <class Done>
bool SpinUntil(Done done) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

// The lock is held only for nanoseconds, so spinning for it is much faster than sleeping.
std::unique_lock<std::mutex> SpinLock(std::mutex& mutex) {
  if (!SpinUntil([&] { return mutex.try_lock(); })) mutex.lock();
  return {mutex, std::adopt_lock};
}

struct Task {
  const std::function<void(bool)>& work;
  std::atomic<unsigned> activeWorkers{0};
};

class WorkerPool {
 public:
  void Submit(Task& task, unsigned workerCount) {
    {
      const auto lock = SpinLock(mutex_);
      SpawnWorkers(workerCount);
      slots_.insert(slots_.end(), workerCount, &task);
      openSlots_ = slots_.size();
    }
    submitted_.notify_all();
  }

  void Finish(Task& task, const std::function<void()>& whileWaiting) {
    if (openSlots_ != 0) {
      const auto lock = SpinLock(mutex_);
      slots_.erase(std::remove(slots_.begin(), slots_.end(), &task), slots_.end());
      openSlots_ = slots_.size();
    }
    const auto done = [&] { return task.activeWorkers == 0; };
    if (SpinUntil(done)) return;
    while (true) {
      whileWaiting();
      auto lock = SpinLock(mutex_);
      if (finished_.wait_for(lock, kCallbackPeriod, done)) return;
    }
  }

 private:
  void SpawnWorkers(unsigned threads) {
    try {
      for (; threads_ < threads; ++threads_) std::thread([this] { WorkerLoop(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the caller does the work if nobody helps
    }
  }

  [[noreturn]] void WorkerLoop() {
    while (true) {
      SpinUntil([&] { return openSlots_ != 0; });
      auto lock = SpinLock(mutex_);
      submitted_.wait(lock, [&] { return !slots_.empty(); });
      Task& task = *slots_.back();
      ++task.activeWorkers;
      slots_.pop_back();
      openSlots_ = slots_.size();
      lock.unlock();
      task.work(false);
      lock = SpinLock(mutex_);
      --task.activeWorkers;
      finished_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable submitted_;
  std::condition_variable finished_;
  std::vector<Task*> slots_;  // one entry for each worker that a task can still use
  std::atomic<size_t> openSlots_{0};
  unsigned threads_ = 0;
};

}  // namespace

unsigned HostThreads() {
  static const unsigned kThreads = std::max(1U, std::thread::hardware_concurrency());
  return kThreads;
}

void ParallelRun(unsigned workerCount, const std::function<void(bool)>& work,
                 const std::function<void()>& whileWaiting) {
  if (workerCount == 0) return work(true);
  auto& workers = PerProcess<WorkerPool>();
  Task task{work};
  workers.Submit(task, workerCount);
  work(true);
  workers.Finish(task, whileWaiting);
}

}  // namespace ascend_sim
