// The pool of host threads that all launches share.
#pragma once

#include <functional>

namespace ascend_sim {

unsigned HostThreads();

// Calls work(true) on this thread. Up to `workerCount` other threads call work(false), if they wake before that first
// call returns. Then it waits for them, and calls `whileWaiting` a few times a second. Neither function may throw.
void ParallelRun(unsigned workerCount, const std::function<void(bool)>& work,
                 const std::function<void()>& whileWaiting);

}  // namespace ascend_sim
