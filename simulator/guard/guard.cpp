// A core's fiber can be abandoned at any point, so a signal handler can end a kernel just as any other fault does. The
// handlers allocate memory. That is safe here, because they act only when they have interrupted the kernel's own code,
// which holds no lock.
#include "ascend_sim/guard.h"

#include <execinfo.h>
#include <pthread.h>
#include <sys/time.h>

#include <csignal>
#include <memory>
#include <mutex>

#include "guard/host_call.h"
#include "machine/core.h"
#include "support/line_tables.h"
#include "support/per_process.h"

namespace ascend_sim {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM};
constexpr int kSilentSeconds = 5;

struct Guards {
  std::mutex mutex;
  int alive = 0;
  itimerval outerTimer{};
};

struct sigaction outerHandlers[NSIG];
bool (*openPage)(const void* address) = nullptr;

// This key's value is not null on a thread that runs kernels.
const pthread_key_t kPrepared = [] {
  pthread_key_t key{};
  pthread_key_create(&key, nullptr);
  return key;
}();

Report Describe(int signal, const void* address, bool inStack) {
  if (signal == SIGVTALRM) {
    return {FaultKind::kDeadlock,
            Text("the kernel has looped for ", kSilentSeconds, " s without one Ascend C call"),
            {},
            {},
            "The compiler may keep a value in a register if it was read through a plain pointer that is not volatile. "
            "Then a loop never sees what another core writes.",
            "poll with ReadGmByPassDCache, or check the loop's exit condition.",
            {}};
  }
  if (inStack) {
    return {FaultKind::kOutOfBounds,
            Text("the kernel needs far more than the device's ", kStackBytes / 1024, " KiB of stack"),
            {},
            {},
            {},
            "keep large arrays in the unified buffer, and check for endless recursion.",
            {}};
  }
  if (signal == SIGSEGV || signal == SIGBUS) {
    return {FaultKind::kOutOfBounds,
            "the kernel crashed on a bad address",
            Text("address ", address),
            {},
            {},
            "check its plain pointers and array indexes.",
            {}};
  }
  const char* cause = signal == SIGFPE ? "an integer division by zero" : "a failed assertion, an abort or a trap";
  return {FaultKind::kBadParameter,
          Text("the kernel crashed on ", cause),
          {},
          {},
          {},
          "check the kernel's arguments and its tiling.",
          {}};
}

[[noreturn]] void EndKernel(Core& core, Report report, void* const* frames, int count) {
  thread_local std::optional<SourceLine> line;  // The report points to its file name.
  line = UsersLineIn(frames, count);
  const Site site = line ? Site{line->file.c_str(), line->line} : core.LastSite();
  if (!line) report.note = "addr2line found no line, so this is that of the last Ascend C call before it.";
  report.instructions = {{"stop", Pipe::kS, Op::kScalarOp, site, core.Block(), core.Issued() + 1}};
  core.SetError(std::make_exception_ptr(MakeFault(core.GetLaunch(), report)));
  report = {};  // Abort runs no destructors, so the report's memory is freed here.
  core.Abort();
}

// The position of a thread's core at the timer's last tick, and for how many ticks it has stayed there.
struct Silence {
  const Core* core;
  uint32_t block;
  uint64_t issued;
  int ticks;
};
thread_local Silence silence;

bool HasBeenSilent(const Core& core) {
  const bool same = silence.core == &core && silence.block == core.Block() && silence.issued == core.Issued();
  silence = {&core, core.Block(), core.Issued(), same ? silence.ticks + 1 : 0};
  return silence.ticks == kSilentSeconds * Guard::kTicksPerSecond;
}

void OnSignal(int signal, siginfo_t* info, void* context) {
  if ((signal == SIGSEGV || signal == SIGBUS) && openPage != nullptr && openPage(info->si_addr)) return;
  if (HandleInHostCall(signal, info->si_addr)) return;
  // A thread's first use of a thread_local variable allocates memory. That is not safe if the tick has interrupted
  // another library.
  if (signal == SIGVTALRM && pthread_getspecific(kPrepared) == nullptr) return;
  Core* const core = Core::Running();
  if (signal == SIGVTALRM && (core == nullptr || !HasBeenSilent(*core))) return;
  if (core == nullptr) {
    if ((outerHandlers[signal].sa_flags & SA_SIGINFO) != 0)
      return outerHandlers[signal].sa_sigaction(signal, info, context);
    sigaction(signal, &outerHandlers[signal], nullptr);
    raise(signal);
    return;
  }
  if ((signal == SIGSEGV || signal == SIGBUS) && core->RepairAccess(info->si_addr)) return;
  constexpr int kOwnFrames = 2;  // this function and the system's trampoline
  void* frames[16];
  int count = 0;
  thread_local volatile bool tracing = false;  // If the stack is corrupt, backtrace may crash too.
  if (!tracing) {
    tracing = true;
    count = backtrace(frames, std::size(frames));
  }
  tracing = false;
  EndKernel(*core, Describe(signal, info->si_addr, core->InStack(info->si_addr)), frames + kOwnFrames,
            count - kOwnFrames);
}

// Replaces a thread's signal stack, because the one that Python's faulthandler sets is too small for a report.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack{};
    stack.ss_sp = memory_.get();
    stack.ss_size = kBytes;
    sigaltstack(&stack, nullptr);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;

  ~SignalStack() {
    stack_t none{};
    none.ss_flags = SS_DISABLE;
    sigaltstack(&none, nullptr);
  }

 private:
  static constexpr size_t kBytes = size_t{256} << 10;
  std::unique_ptr<char[]> memory_{new char[kBytes]};
};

}  // namespace

Guard::Guard() {
  Guards& guards = PerProcess<Guards>();
  const std::lock_guard lock(guards.mutex);
  if (guards.alive++ > 0) return;
  struct sigaction action{};
  action.sa_sigaction = OnSignal;
  // The handler never returns to the kernel, so its signal must not stay blocked.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : kSignals) sigaction(signal, &action, &outerHandlers[signal]);
  constexpr timeval kTick{0, 1000000 / kTicksPerSecond};
  constexpr itimerval kTimer{kTick, kTick};
  setitimer(ITIMER_VIRTUAL, &kTimer, &guards.outerTimer);
}

Guard::~Guard() {
  Guards& guards = PerProcess<Guards>();
  const std::lock_guard lock(guards.mutex);
  if (--guards.alive > 0) return;
  setitimer(ITIMER_VIRTUAL, &guards.outerTimer, nullptr);
  // The timer's last signal may still be pending, and its default action would end the process.
  if (outerHandlers[SIGVTALRM].sa_handler == SIG_DFL) outerHandlers[SIGVTALRM].sa_handler = SIG_IGN;
  for (const int signal : kSignals) sigaction(signal, &outerHandlers[signal], nullptr);
}

void Guard::SetPageOpener(bool (*open)(const void* address)) { openPage = open; }

void Guard::PrepareThread() {
  thread_local const SignalStack stack;
  silence = {};
  pthread_setspecific(kPrepared, &stack);
}

}  // namespace ascend_sim
