// The scheduler. A launch runs in rounds. In each round, every block that can run continues until it ends, fails,
// or waits for other cores. Only between rounds does the scheduler decide what happens next. The blocks' states at that
// point do not depend on the host's threads, so the outcome does not either.
#include "ascend_sim/launch.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>

#include "machine/waits.h"
#include "support/float_mode.h"
#include "support/per_process.h"
#include "support/workers.h"

namespace ascend_sim {
namespace {

constexpr std::chrono::milliseconds kInterruptPeriod(100);
constexpr std::chrono::microseconds kWakeUpCost(8);  // about the time that this thread needs to wake another

// The idle cores. Each thread keeps the core that it used last, because that core's memory is still in the host's
// cache.
class CorePool {
 public:
  static std::unique_ptr<Core> Acquire() {
    if (threadsOwn_) return std::move(threadsOwn_);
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

  static void Release(std::unique_ptr<Core> core) {
    threadsOwn_.swap(core);
    if (!core) return;
    auto& pool = PerProcess<CorePool>();
    const std::lock_guard lock(pool.mutex_);
    if (pool.idle_.size() < kMaxIdle) pool.idle_.push_back(std::move(core));
  }

 private:
  static constexpr size_t kMaxIdle = 64;
  static inline thread_local std::unique_ptr<Core> threadsOwn_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Core>> idle_;
};

class Scheduler {
 public:
  Scheduler(const Launch& launch, const Options& options, DeviceMemory* device)
      : context_{launch, options, device, {}, {}}, blocks_(launch.blockDim) {
    if (options.profiler != nullptr) context_.clock.emplace(launch, options);
    const unsigned threads = options.threads == 0 ? HostThreads() : options.threads;
    workers_ = std::min(threads, launch.blockDim) - 1;
    if (options.check) context_.checker.emplace(launch, options, threads, faults_);
  }
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;

  ~Scheduler() {
    for (Block& block : blocks_) {
      if (block.core) CorePool::Release(std::move(block.core));
    }
  }

  void Run() {
    std::exception_ptr error;
    try {
      RunRounds();
    } catch (...) {
      error = std::current_exception();
    }
    if (interrupted_) throw Interrupted();
    faults_.Deliver(context_.launch, context_.options, error);
    if (context_.clock) context_.clock->Finish();
  }

 private:
  void RunRounds() {
    if (context_.launch.small && workers_ != 0) TimeFirstBlock();
    do {
      next_ = 0;
      ParallelRun(
          workers_, [this](bool caller) { RunBlocks(caller, context_.launch.blockDim); },
          [this] { CheckForInterrupt(); });
      if (interrupted_) return;
      // How far the blocks after a failed one have run depends on the host, so their faults are left out.
      for (Block& block : blocks_) {
        if (!block.faults.Empty()) faults_.Take(block.faults);
        if (block.error) std::rethrow_exception(block.error);
      }
    } while (++round_, waits_.Wake());
    RequireKeyTaken();
    RecordOpenFlags();
    if (context_.checker) context_.checker->AtEnd();
  }

  // Runs the first block on this thread. If it is very short, this thread runs the other blocks too.
  void TimeFirstBlock() {
    const auto start = std::chrono::steady_clock::now();
    RunBlocks(true, 1);
    const auto each = std::chrono::steady_clock::now() - start;
    if (each * (blocks_.size() - 2) < kWakeUpCost) workers_ = 0;
  }

  // Takes and runs blocks with an index below `end`, until none is left.
  void RunBlocks(bool caller, uint32_t end) noexcept {
    const DefaultFloatMode mode;
    for (uint32_t index = 0, taken = 0;; ++index) {
      // Neighbouring blocks usually read neighbouring memory, so a thread takes several at once. It takes fewer towards
      // the end, so that the threads finish together.
      if (index == taken) {
        const uint32_t count = std::max((end - std::min(end, next_.load())) / (3 * (workers_ + 1)), 1U);
        index = next_.fetch_add(count);
        taken = index + count;
      }
      if (index >= end || Cancelled(index)) return;
      Block& block = blocks_[index];
      if (!block.runnable) continue;
      try {
        RunBlock(index, caller);
      } catch (...) {
        block.error = std::current_exception();
      }
      if (block.error) NoteFailure(index);
      block.runnable.store(false, std::memory_order_release);
      if (caller && blocks_.size() > 1) CheckForInterrupt();
    }
  }

  void RunBlock(uint32_t index, bool caller) {
    Block& block = blocks_[index];
    if (!block.core) {
      block.core = CorePool::Acquire();
      block.core->Start(context_, index);
    }
    Core& core = *block.core;
    core.registers.earlierBlocksStopped = false;
    core.round = round_;
    for (block.stop = core.Resume(); !EndsRound(block.stop); block.stop = core.Resume()) {
      do {
        if (caller) CheckForInterrupt();
        if (Cancelled(index)) return;
      } while (block.stop == StopReason::kWaitingForEarlierBlocks && MustWaitForEarlier(index));
    }
    block.error = core.TakeError();
    block.ran = true;
    block.wrote = core.TakeWrote();
    block.untakenKey = core.untakenKey;
    if (!core.faults.Empty()) block.faults.Take(core.faults);
    if (block.stop == StopReason::kEnded) CorePool::Release(std::move(block.core));
  }

  // Blocks are taken in order. So if an earlier block is still runnable, another thread is running it.
  bool MustWaitForEarlier(uint32_t index) const {
    const bool wait =
        std::any_of(blocks_.begin(), blocks_.begin() + index, [](const Block& b) { return b.runnable.load(); });
    if (wait) std::this_thread::yield();
    return wait;
  }

  // A failure cancels only later blocks. So the fault that is reported is always that of the earliest block.
  bool Cancelled(uint32_t index) const { return interrupted_ || index > firstFailed_; }

  void NoteFailure(uint32_t index) {
    uint32_t first = firstFailed_;
    while (index < first && !firstFailed_.compare_exchange_weak(first, index)) {
    }
  }

  void CheckForInterrupt() {
    if (!context_.options.interrupted || interrupted_) return;
    const auto now = std::chrono::steady_clock::now();
    if (!nextInterruptCheck_) nextInterruptCheck_ = now + kInterruptPeriod;
    if (now < *nextInterruptCheck_) return;
    nextInterruptCheck_ = now + kInterruptPeriod;
    interrupted_ = context_.options.interrupted();
  }

  // A last `else` also counts as a branch. It shows in what the kernel writes after its tests of the key.
  void RequireKeyTaken() const {
    const std::optional<IssuePoint>& test = blocks_[0].untakenKey;
    if (!test ||
        !std::all_of(blocks_.begin(), blocks_.end(), [](const Block& block) { return block.untakenKey.has_value(); }))
      return;
    throw MakeFault(context_.launch,
                    {FaultKind::kBadParameter,
                     Text("no branch of the kernel takes the tiling key ", context_.launch.tilingKey),
                     {},
                     {{"test", Pipe::kS, Op::kScalarOp, test->site, 0, test->instruction}},
                     "This is the last TILING_KEY_IS, and the kernel wrote nothing after it. CANN builds a kernel only "
                     "for the keys "
                     "that such tests name, so on a device the launch fails.",
                     context_.launch.isOperator
                         ? "compare the keys of SetTilingKey in the tiling function with those of the kernel."
                         : "give ar.sim.build a tiling_key that the kernel tests for.",
                     {}});
  }

  void RecordOpenFlags() {
    for (uint32_t block = 0; context_.crossCore.Used() && block < blocks_.size(); ++block) {
      for (uint32_t id = 0; id < CrossCoreFlags::kFlags; ++id) {
        const std::vector<CrossCoreFlags::OpenSet>& open = context_.crossCore.Of(block, id).open;
        if (open.empty()) continue;
        faults_.Add(
            {FaultKind::kLeak,
             Text("the kernel ends with cross-core flag ", id, " still set"),
             {},
             {{"set", Pipe::kS, Op::kCrossCoreSet, open.back().point.site, block, open.back().point.instruction}},
             "The core keeps the flag's count, and a wait of the next kernel on it ends too early.",
             "pair every CrossCoreSetFlag with one CrossCoreWaitFlag on the same core.",
             {}},
            (uint64_t{block} * CrossCoreFlags::kFlags) + id);
      }
    }
  }

  FaultLog faults_;
  LaunchContext context_;
  std::vector<Block> blocks_;
  unsigned workers_ = 0;
  Waits waits_{context_, blocks_};
  uint64_t round_ = 1;
  std::optional<std::chrono::steady_clock::time_point> nextInterruptCheck_;
  std::atomic<uint32_t> firstFailed_{kMaxBlockDim};
  std::atomic<bool> interrupted_{false};
  alignas(64) std::atomic<uint32_t> next_{0};
};

struct CountedLaunch {
  CountedLaunch() { __atomic_fetch_add(&runningLaunches, 1, __ATOMIC_RELAXED); }
  CountedLaunch(const CountedLaunch&) = delete;
  CountedLaunch& operator=(const CountedLaunch&) = delete;
  ~CountedLaunch() { __atomic_fetch_sub(&runningLaunches, 1, __ATOMIC_RELAXED); }
};

}  // namespace

int runningLaunches = 0;

void MergeOverlaps(std::vector<Allocation>& memory) {
  std::vector<Allocation> pieces = std::exchange(memory, {});
  std::stable_sort(pieces.begin(), pieces.end(), [](const auto& a, const auto& b) { return a.data < b.data; });
  for (const Allocation& piece : pieces) {
    const size_t offset = memory.empty() ? 0 : static_cast<char*>(piece.data) - static_cast<char*>(memory.back().data);
    if (memory.empty() || offset >= memory.back().bytes) {
      memory.push_back(piece);
    } else if (piece.bytes != 0) {
      memory.back().bytes = std::max(memory.back().bytes, offset + piece.bytes);
      if (piece.role != memory.back().role) memory.back().role = Role::kGeneral;
    }
  }
}

bool IsWorkspaceName(const char* name) { return strcasestr(name, "workspace") != nullptr; }

void Run(const Launch& launch, const Options& options) {
  if (launch.blockDim == 0 || launch.blockDim > kMaxBlockDim) {
    throw std::invalid_argument(Text("block_dim is ", launch.blockDim, ", but must be from 1 to ", kMaxBlockDim));
  }
  if (Core::Running() != nullptr) throw std::logic_error("a kernel cannot launch a kernel");
  for (const Allocation& allocation : launch.memory) {
    if (!RefillsGarbage(launch, options) || !StartsAsGarbage(allocation.role)) continue;
    FillWithGarbage(static_cast<uint8_t*>(allocation.data), allocation.bytes);
  }
  if (!options.usersKernel) return Scheduler(launch, options, nullptr).Run();
  Launch changing = launch;
  DeviceMemory device(changing);
  const CountedLaunch counted;
  Scheduler(changing, options, &device).Run();
}

}  // namespace ascend_sim
