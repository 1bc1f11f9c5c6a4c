// A host callback runs on a thread of its own. If it crashes, that thread records its call stack and then sleeps for
// ever, and the caller writes the report. So a damaged stack, or a lock that the thread holds in its own part of the
// heap, does not reach the caller.
#include "guard/host_call.h"

#include <execinfo.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <exception>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

#include "ascend_sim/guard.h"
#include "ascend_sim/host_guard.h"
#include "support/line_tables.h"
#include "support/text.h"

namespace ascend_sim {
namespace {

constexpr int kLimitSeconds = 10;
constexpr std::chrono::milliseconds kTick{1000 / Guard::kTicksPerSecond};
constexpr int kHandlerFrames = 3;  // HandleInHostCall, the signal handler, and the system's trampoline
constexpr int kThrew = -1;         // These two stand in place of a signal's number.
constexpr int kExited = -2;

struct HostCall {
  std::promise<void> ended;
  int signal = 0;
  const void* address = nullptr;
  std::exception_ptr thrown;
  int ticks = 0;
  void* frames[64] = {};
  int frameCount = 0;
};

// This key's value is the HostCall that a thread runs.
const pthread_key_t kRunning = [] {
  pthread_key_t key{};
  pthread_key_create(&key, nullptr);
  return key;
}();

HostCall* Running() { return static_cast<HostCall*>(pthread_getspecific(kRunning)); }

[[noreturn, gnu::always_inline]] inline void Stop(HostCall& call, int signal) {
  if (call.signal == 0) {  // If the stack is damaged, backtrace may crash too.
    call.signal = signal;
    call.frameCount = backtrace(call.frames, std::size(call.frames));
  }
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
  call.ended.set_value();
  for (;;) pause();
}

// An exception that nothing catches ends up here before the stack is unwound, so the line of the throw is still known.
void CatchUncaughtExceptions() {
  static const std::terminate_handler outer = std::set_terminate([] {
    if (HostCall* call = Running()) {
      call->thrown = std::current_exception();
      Stop(*call, kThrew);
    }
    outer();
  });
}

// The function exit destroys its caller's thread-local objects before it does anything else.
struct ExitWatch {
  ~ExitWatch() {
    if (HostCall* call = Running()) Stop(*call, kExited);
  }
};

void RunOnThisThread(HostCall& call, const std::function<void()>& code) {
  [[maybe_unused]] thread_local const ExitWatch watch;
  Guard::PrepareThread();
  // An overrun of a local array stops at this protected page, before it reaches the thread's own data.
  constexpr size_t kPage = size_t{64} << 10;
  alignas(kPage) char fence[kPage];
  mprotect(fence, kPage, PROT_NONE);
  pthread_setspecific(kRunning, &call);
  code();
  pthread_setspecific(kRunning, nullptr);
  mprotect(fence, kPage, PROT_READ | PROT_WRITE);
  call.ended.set_value();
}

// A crash inside printf leaves its stream locked, and the next user of the stream would wait for ever.
void ReleaseIfHeld(std::FILE* stream) {
  for (int tries = 0; tries < 3 && ftrylockfile(stream) != 0; ++tries) std::this_thread::sleep_for(kTick);
  funlockfile(stream);
}

std::string Describe(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    return Text("threw an exception that nothing caught (", error.what(), ")");
  } catch (const char* text) {
    return Text("threw an exception that nothing caught (", text, ")");
  } catch (...) {
    return "threw an exception that nothing caught";
  }
}

std::string Describe(const HostCall& call) {
  switch (call.signal) {
    case kThrew:
      return call.thrown ? Describe(call.thrown) : "called std::terminate";
    case kExited:
      return "called exit";
    case SIGVTALRM:
      return Text("was stopped after ", kLimitSeconds, " s or more, in what may be an endless loop or wait");
    case SIGFPE:
      return "crashed on an integer division by zero";
    case SIGSEGV:
    case SIGBUS:
      return reinterpret_cast<uintptr_t>(call.address) < 4096 && call.frameCount > 0
                 ? "crashed on a null pointer"
                 : "crashed on a bad address or a stack overflow";
    default:
      return "crashed on a failed assertion, an abort or a trap";
  }
}

}  // namespace

[[gnu::noinline]] bool HandleInHostCall(int signal, const void* address) {
  HostCall* const call = Running();
  if (call == nullptr) return false;
  if (signal == SIGVTALRM && ++call->ticks < kLimitSeconds * Guard::kTicksPerSecond) return true;
  call->address = address;
  Stop(*call, signal);
}

void RunHostCode(const std::string& what, const std::function<void()>& code) {
  CatchUncaughtExceptions();
  const Guard guard;
  const auto call = std::make_shared<HostCall>();
  void* first = nullptr;
  backtrace(&first, 1);  // Its first use loads a library, which a signal handler must not do.
  const std::future<void> ended = call->ended.get_future();
  std::thread thread([call, &code] { RunOnThisThread(*call, code); });
  // The timer ticks only while the code computes. Code that has waited for a long time gets ticks from here.
  for (int ticks = 0; ended.wait_for(kTick) != std::future_status::ready; ++ticks) {
    if (ticks > 2 * kLimitSeconds * Guard::kTicksPerSecond) pthread_kill(thread.native_handle(), SIGVTALRM);
  }
  if (call->signal == 0) return thread.join();
  thread.detach();
  ReleaseIfHeld(stdout);
  ReleaseIfHeld(stderr);
  const int own = call->signal > 0 ? kHandlerFrames : 0;
  const std::optional<SourceLine> site = UsersLineIn(call->frames + own, call->frameCount - own);
  throw std::runtime_error(
      Text(what, " ", Describe(*call), site ? Text(", at ", site->file, ":", site->line) : ", at an unknown line"));
}

}  // namespace ascend_sim
