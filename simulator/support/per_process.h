// Holds state that all threads share, and that a forked child must not inherit.
#pragma once

#include <pthread.h>

namespace ascend_sim {

// Returns the process's only T. It is never destroyed, so threads may use it while the process exits. A forked child
// gets a new one, because the old one's locks may be held by threads that the child does not have.
template <class T>
T& PerProcess() {
  static T* instance = [] {
    pthread_atfork(nullptr, nullptr, [] { instance = new T; });
    return new T;
  }();
  return *instance;
}

}  // namespace ascend_sim
