// State that threads share and that must not cross a fork.
#pragma once

#include <pthread.h>

namespace ascend_sim {

// The process's one T. It is never destroyed, so threads may use it during exit. A forked child gets a new one, since
// the old one's locks may be held by threads that the child does not have.
template <class T>
T& PerProcess() {
  static T* instance = [] {
    pthread_atfork(nullptr, nullptr, [] { instance = new T; });
    return new T;
  }();
  return *instance;
}

}  // namespace ascend_sim
