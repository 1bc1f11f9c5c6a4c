// A fiber is a function with a stack of its own. It can be paused, resumed on another thread, or abandoned.
#pragma once

#include <boost/context/continuation.hpp>
#include <cstddef>

#include "ascend_sim/pointers.h"

namespace ascend_sim {

// Abandoning a run does not unwind its stack, so no destructor is called. That suits kernels: they own no resources,
// and they may fault inside a destructor.
class Fiber {
 public:
  static constexpr size_t kBytes = kStackAlignment;  // the size of the stack

  Fiber(void (*body)(void*), void* argument);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // Returns the address just above the stack, which grows downwards.
  const char* Top() const { return static_cast<const char*>(stack_) + kBytes; }

  // ---- Called from outside the fiber

  // Continues the paused run, or starts a new one. It returns when the run pauses or ends.
  void Resume();
  // Forgets the paused run, if there is one.
  void Abandon();

  // ---- Called from inside the fiber

  void Pause();
  // Ends the run. A signal handler that has interrupted the fiber may call this too.
  [[noreturn]] void Exit();

 private:
  // The sanitizers must be told about each switch of stacks. In a normal build, these four do nothing.
  void BeforeEntering();
  void AfterEntering();
  void BeforeLeaving();
  static void AfterLeaving();

  void (*body_)(void*);
  void* argument_;
  void* mapping_;
  void* stack_ = nullptr;
  bool exited_ = false;
  // Boost's `fiber` class would not work here. It restores the exception state of the thread on which it was paused,
  // even if it is resumed on another one.
  boost::context::continuation inside_;   // the paused run; empty if there is none
  boost::context::continuation outside_;  // the caller of Resume; empty unless the fiber is running

  [[maybe_unused]] const void* callerStack_ = nullptr;
  [[maybe_unused]] size_t callerStackBytes_ = 0;
  [[maybe_unused]] void* sanitizerFiber_ = nullptr;
  [[maybe_unused]] void* sanitizerCaller_ = nullptr;
};

}  // namespace ascend_sim
