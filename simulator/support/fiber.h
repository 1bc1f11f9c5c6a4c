// A function with a stack of its own, which can be paused, carried to another thread, or dropped.
#pragma once

#include <csetjmp>
#include <cstddef>

namespace ascend_sim {

// Dropping a run does not unwind it. That suits kernels, which own no resources and may fault in a destructor.
class Fiber {
 public:
  Fiber(void (*body)(void*), void* argument);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  // From outside. Continues the paused run, or starts a new one, and returns when it pauses or ends.
  void Resume();
  void Drop() { paused_ = false; }

  // From inside.
  void Pause();
  [[noreturn]] void Exit();

 private:
  static void Enter();
  void AnnounceEntry();
  void AnnounceArrival();
  [[noreturn]] void Leave();

  void (*body_)(void*);
  void* argument_;
  void* stack_;
  bool paused_ = false;
  sigjmp_buf start_{};
  sigjmp_buf inside_{};
  sigjmp_buf outside_{};

  // For the sanitizers, which must be told of each switch.
  [[maybe_unused]] const void* outerStack_ = nullptr;
  [[maybe_unused]] size_t outerStackBytes_ = 0;
  [[maybe_unused]] void* self_ = nullptr;
  [[maybe_unused]] void* outer_ = nullptr;
};

}  // namespace ascend_sim
