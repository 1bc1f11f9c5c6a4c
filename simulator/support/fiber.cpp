// The functions that switch stacks are flattened. The thread sanitizer records each function's entry and exit, so no
// helper of Boost's may be entered on one stack and left on another.
#include "support/fiber.h"

#include <sys/mman.h>

#include <memory>
#include <new>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace ascend_sim {
namespace {

using boost::context::continuation;
using boost::context::stack_context;

constexpr size_t kGuardBytes = size_t{64} << 10;  // Any access to the lowest bytes of the stack is a crash.
constexpr size_t kMappedBytes = (2 * Fiber::kBytes) + kStackReach;

// Gives Boost the fiber's one stack, which all its runs reuse.
struct ReusedStack {
  void* lowest;

  stack_context allocate() const {
    stack_context stack;
    stack.size = Fiber::kBytes;
    stack.sp = static_cast<char*>(lowest) + Fiber::kBytes;
    return stack;
  }
  void deallocate(stack_context& /*stack*/) const {}
};

}  // namespace

// The hooks of a user's kernel find the depth of the stack from the low bits of the stack pointer, and take any address
// just above it to be in the stack. So the stack is aligned, and the memory above it is reserved too.
Fiber::Fiber(void (*body)(void*), void* argument)
    : body_(body),
      argument_(argument),
      mapping_(mmap(nullptr, kMappedBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  stack_ = static_cast<char*>(mapping_) + (-reinterpret_cast<uintptr_t>(mapping_) % kBytes);
  mprotect(static_cast<char*>(stack_) + kGuardBytes, kBytes - kGuardBytes, PROT_READ | PROT_WRITE);
}

Fiber::~Fiber() {
  Abandon();
  munmap(mapping_, kMappedBytes);
}

[[gnu::flatten]] void Fiber::Resume() {
  const auto start = [this](continuation&& caller) -> continuation {
    outside_ = std::move(caller);
    AfterEntering();
    body_(argument_);
    Exit();
  };
  exited_ = false;
  BeforeEntering();
  inside_ = inside_ ? inside_.resume() : boost::context::callcc(std::allocator_arg, ReusedStack{stack_}, start);
  AfterLeaving();
  if (exited_) Abandon();
}

void Fiber::Abandon() {
  // The destructor of a continuation unwinds its stack. So the object is replaced without being destroyed.
  new (&inside_) continuation();
#ifdef __SANITIZE_THREAD__
  if (sanitizerFiber_ != nullptr) __tsan_destroy_fiber(std::exchange(sanitizerFiber_, nullptr));
#endif
}

[[gnu::flatten]] void Fiber::Pause() {
  BeforeLeaving();
  outside_ = outside_.resume();
  AfterEntering();
}

void Fiber::Exit() {
  exited_ = true;
  Pause();
  __builtin_unreachable();
}

void Fiber::BeforeEntering() {
#ifdef __SANITIZE_ADDRESS__
  if (!inside_) __asan_unpoison_memory_region(stack_, Fiber::kBytes);  // An abandoned run leaves its frames poisoned.
  void* unused = nullptr;
  __sanitizer_start_switch_fiber(&unused, stack_, Fiber::kBytes);
#endif
#ifdef __SANITIZE_THREAD__
  if (sanitizerFiber_ == nullptr) sanitizerFiber_ = __tsan_create_fiber(0);
  sanitizerCaller_ = __tsan_get_current_fiber();
  __tsan_switch_to_fiber(sanitizerFiber_, 0);
#endif
}

void Fiber::AfterEntering() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, &callerStack_, &callerStackBytes_);
#endif
}

void Fiber::BeforeLeaving() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(nullptr, callerStack_, callerStackBytes_);
#endif
#ifdef __SANITIZE_THREAD__
  __tsan_switch_to_fiber(sanitizerCaller_, 0);
#endif
}

void Fiber::AfterLeaving() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(nullptr, nullptr, nullptr);
#endif
}

}  // namespace ascend_sim
