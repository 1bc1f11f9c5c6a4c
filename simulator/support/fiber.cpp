// ucontext makes the stack's first frame. Every later switch is a siglongjmp, which unlike swapcontext makes no system
// call. The fortified siglongjmp refuses to change stacks.
#undef _FORTIFY_SOURCE
#ifdef __APPLE__
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#endif

#include "support/fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <new>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace ascend_sim {
namespace {

constexpr size_t kStackBytes = size_t{1} << 20;
constexpr size_t kGuardBytes = size_t{64} << 10;

thread_local Fiber* beingMade = nullptr;

}  // namespace

Fiber::Fiber(void (*body)(void*), void* argument)
    : body_(body),
      argument_(argument),
      stack_(mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  if (stack_ == MAP_FAILED) throw std::bad_alloc();
  mprotect(stack_, kGuardBytes, PROT_NONE);
#ifdef __SANITIZE_THREAD__
  self_ = __tsan_create_fiber(0);
#endif
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = stack_;
  context.uc_stack.ss_size = kStackBytes;
  context.uc_link = nullptr;
  makecontext(&context, Enter, 0);
  beingMade = this;
  if (sigsetjmp(outside_, 0) == 0) {
    AnnounceEntry();
    setcontext(&context);
  }
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

Fiber::~Fiber() {
#ifdef __SANITIZE_THREAD__
  __tsan_destroy_fiber(self_);
#endif
  munmap(stack_, kStackBytes);
}

void Fiber::Enter() {
  Fiber* const volatile fiber = beingMade;
  const bool made = sigsetjmp(fiber->start_, 0) != 0;
  fiber->AnnounceArrival();
  if (made) fiber->body_(fiber->argument_);
  fiber->Exit();
}

void Fiber::Resume() {
  if (sigsetjmp(outside_, 0) == 0) {
    AnnounceEntry();
    siglongjmp(paused_ ? inside_ : start_, 1);
  }
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

void Fiber::Pause() {
  paused_ = true;
  if (sigsetjmp(inside_, 0) == 0) Leave();
  AnnounceArrival();
}

void Fiber::Exit() {
  paused_ = false;
  Leave();
}

void Fiber::Leave() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(nullptr, outerStack_, outerStackBytes_);
#endif
#ifdef __SANITIZE_THREAD__
  __tsan_switch_to_fiber(outer_, 0);
#endif
  siglongjmp(outside_, 1);
}

[[gnu::always_inline]] inline void Fiber::AnnounceEntry() {
#ifdef __SANITIZE_ADDRESS__
  if (!paused_) __asan_unpoison_memory_region(stack_, kStackBytes);  // a dropped run leaves its frames marked
  void* unused = nullptr;
  __sanitizer_start_switch_fiber(&unused, stack_, kStackBytes);
#endif
#ifdef __SANITIZE_THREAD__
  outer_ = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(self_, 0);
#endif
}

void Fiber::AnnounceArrival() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, &outerStack_, &outerStackBytes_);
#endif
}

}  // namespace ascend_sim
