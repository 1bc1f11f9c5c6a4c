// The host threads that all launches share.
#pragma once

#include <functional>

namespace ascend_sim {

unsigned HostThreads();

// Calls work(true) on this thread at once, and work(false) on up to `helpers` others if they wake before that returns.
// Then waits for them, calling `meanwhile` a few times a second. Neither function may throw.
void ParallelRun(unsigned workerCount, const std::function<void(bool)>& work,
                 const std::function<void()>& whileWaiting);

}  // namespace ascend_sim
