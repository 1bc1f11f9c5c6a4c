// The scheduler. A launch goes in rounds: in each, every block that can run does so until it ends, fails, reaches
// SyncAll or polls. What happens next is decided between rounds, from states that do not depend on the host's threads.
#include "ascend_sim/launch.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <thread>

#include "machine/core.h"
#include "support/float_mode.h"
#include "support/per_process.h"
#include "support/workers.h"

namespace ascend_sim {
namespace {

constexpr uint32_t kMaxBlocks = 65535;
// Polls, over all cores, that may find nothing changed before the launch counts as hung.
constexpr uint64_t kMostFruitlessPolls = uint64_t{1} << 22;
constexpr std::chrono::milliseconds kInterruptPeriod(100);
constexpr std::chrono::microseconds kWorthSharing(8);  // about what it costs this thread to wake another

// Idle cores. A thread keeps the one that it used last, whose memory is still in its cache.
class CorePool {
 public:
  static std::unique_ptr<Core> Take() {
    if (kept_) return std::move(kept_);
    auto& pool = PerProcess<CorePool>();
    {
      const std::lock_guard lock(pool.mutex_);
      if (!pool.idle_.empty()) {
        auto core = std::move(pool.idle_.back());
        pool.idle_.pop_back();
        return core;
      }
    }
    return std::make_unique<Core>();
  }

  static void Give(std::unique_ptr<Core> core) {
    kept_.swap(core);
    if (!core) return;
    auto& pool = PerProcess<CorePool>();
    const std::lock_guard lock(pool.mutex_);
    if (pool.idle_.size() < kMostIdle) pool.idle_.push_back(std::move(core));
  }

 private:
  static constexpr size_t kMostIdle = 64;
  static inline thread_local std::unique_ptr<Core> kept_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Core>> idle_;
};

struct alignas(64) Block {
  std::unique_ptr<Core> core;   // null before the block starts and after it ends
  std::atomic<bool> due{true};  // has yet to stop in this round
  Stop stop = Stop::kBreathing;
  std::exception_ptr error;
};

class Scheduler {
 public:
  Scheduler(const Launch& launch, const Options& options)
      : context_{launch, options, {}, {}}, blocks_(launch.blockDim) {
    if (options.check) context_.checker.emplace(launch, options);
    if (options.profiler != nullptr) context_.clock.emplace(launch, options);
    const unsigned threads = options.threads == 0 ? HostThreads() : options.threads;
    helpers_ = std::min(threads, launch.blockDim) - 1;
  }
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  ~Scheduler() {
    for (Block& block : blocks_) {
      if (block.core) CorePool::Give(std::move(block.core));
    }
  }

  void Run() {
    if (context_.launch.small && helpers_ != 0) SizeUp();
    do {
      next_ = 0;
      Share(helpers_, [this](bool caller) { Work(caller, context_.launch.blockDim); }, [this] { WatchForInterrupt(); });
      if (interrupted_) throw Interrupted();
      if (firstFailed_ < blocks_.size()) std::rethrow_exception(blocks_[firstFailed_].error);
    } while (WakePollers() || PassBarrier());
    if (context_.checker) context_.checker->AtEnd();
    if (context_.clock) context_.clock->Finish();
  }

 private:
  // Runs the first block alone, to see whether the rest are worth sharing.
  void SizeUp() {
    const auto start = std::chrono::steady_clock::now();
    Work(true, 1);
    const auto each = std::chrono::steady_clock::now() - start;
    if (each * (blocks_.size() - 2) < kWorthSharing) helpers_ = 0;
  }

  // Takes blocks below `end` until none is left.
  void Work(bool caller, uint32_t end) noexcept {
    const DefaultFloatMode mode;
    for (uint32_t index = 0, taken = 0;; ++index) {
      if (index ==
          taken) {  // Neighbours usually read neighbouring memory, so a thread takes several, fewer towards the end.
        const uint32_t count = std::max((end - std::min(end, next_.load())) / (3 * (helpers_ + 1)), 1U);
        index = next_.fetch_add(count);
        taken = index + count;
      }
      if (index >= end || Cancelled(index)) return;
      Block& block = blocks_[index];
      if (!block.due) continue;
      try {
        Advance(index, caller);
      } catch (...) {
        block.error = std::current_exception();
      }
      if (block.error) NoteFailure(index);
      block.due.store(false, std::memory_order_release);
      if (caller && blocks_.size() > 1) WatchForInterrupt();
    }
  }

  void Advance(uint32_t index, bool caller) {
    Block& block = blocks_[index];
    if (!block.core) {
      block.core = CorePool::Take();
      block.core->Start(context_, index);
    }
    Core& core = *block.core;
    core.registers.ownsGlobalMemory = false;
    for (block.stop = core.Resume(); block.stop >= Stop::kAwaitingTurn; block.stop = core.Resume()) {
      do {
        if (caller) WatchForInterrupt();
        if (Cancelled(index)) return;
      } while (block.stop == Stop::kAwaitingTurn && MustWaitForEarlier(index));
    }
    block.error = core.TakeError();
    if (block.stop == Stop::kEnded) CorePool::Give(std::move(block.core));
  }

  // Blocks are taken in order, so an earlier one that is due is running on another thread.
  bool MustWaitForEarlier(uint32_t index) const {
    const bool wait =
        std::any_of(blocks_.begin(), blocks_.begin() + index, [](const Block& b) { return b.due.load(); });
    if (wait) std::this_thread::yield();
    return wait;
  }

  // Earlier blocks run on, so that the fault reported is always the earliest.
  bool Cancelled(uint32_t index) const { return interrupted_ || index > firstFailed_; }

  void NoteFailure(uint32_t index) {
    uint32_t first = firstFailed_;
    while (index < first && !firstFailed_.compare_exchange_weak(first, index)) {
    }
  }

  void WatchForInterrupt() {
    if (!context_.options.interrupted || interrupted_) return;
    const auto now = std::chrono::steady_clock::now();
    if (!nextWatch_) nextWatch_ = now + kInterruptPeriod;
    if (now < *nextWatch_) return;
    nextWatch_ = now + kInterruptPeriod;
    interrupted_ = context_.options.interrupted();
  }

  bool WakePollers() {
    const Core* poller = nullptr;
    for (Block& block : blocks_) {
      if (block.stop != Stop::kPolling) continue;
      if (poller == nullptr) poller = block.core.get();
      fruitlessPolls_ = block.core->Progressed() ? 0 : fruitlessPolls_ + Core::kPollsPerPause;
      block.due = true;
    }
    if (poller == nullptr) return false;
    if (fruitlessPolls_ < kMostFruitlessPolls) return true;
    poller->Fail({FaultKind::kDeadlock,
                  "a core polls global memory that no core will change",
                  {},
                  {poller->Paused()},
                  "Every other core has ended, waits at SyncAll or polls too, and none has written anything.",
                  "check that some core writes the awaited value to this very address.",
                  {}});
  }

  bool PassBarrier() {
    const auto find = [&](Stop stop) {
      return std::find_if(blocks_.begin(), blocks_.end(), [&](const Block& block) { return block.stop == stop; });
    };
    const auto waiting = find(Stop::kAtBarrier);
    if (waiting == blocks_.end()) return false;
    if (const auto ended = find(Stop::kEnded); ended != blocks_.end()) {
      waiting->core->Fail({FaultKind::kDeadlock,
                           "SyncAll waits for a core that has ended",
                           {},
                           {waiting->core->Paused()},
                           Text("Core ", ended - blocks_.begin(), " returned without reaching this barrier."),
                           "let every block call SyncAll equally often, also a block that has no work.",
                           {}});
    }
    if (context_.checker) context_.checker->AtBarrier();
    for (Block& block : blocks_) block.due = true;
    return true;
  }

  LaunchContext context_;
  std::vector<Block> blocks_;
  unsigned helpers_ = 0;
  uint64_t fruitlessPolls_ = 0;
  std::optional<std::chrono::steady_clock::time_point> nextWatch_;
  std::atomic<uint32_t> firstFailed_{kMaxBlocks};
  std::atomic<bool> interrupted_{false};
  alignas(64) std::atomic<uint32_t> next_{0};
};

}  // namespace

void Run(const Launch& launch, const Options& options) {
  if (launch.blockDim == 0 || launch.blockDim > kMaxBlocks) {
    throw std::invalid_argument(Text("block_dim is ", launch.blockDim, ", but must be from 1 to ", kMaxBlocks));
  }
  if (Core::Running() != nullptr) throw std::logic_error("a kernel cannot launch a kernel");
  for (const Allocation& allocation : launch.memory) {
    if (!RefillsGarbage(launch, options) || (allocation.role != Role::kOutput && allocation.role != Role::kWorkspace))
      continue;
    FillWithGarbage(static_cast<uint8_t*>(allocation.data), allocation.bytes);
  }
  Scheduler(launch, options).Run();
}

}  // namespace ascend_sim
