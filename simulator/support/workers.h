// The host threads that all launches share.
#pragma once

#include <functional>

namespace ascend_sim {

unsigned HostThreads();

// Calls work(true) on this thread at once, and work(false) on up to `helpers` others if they wake before that returns.
// Then waits for them, calling `meanwhile` a few times a second. Neither function may throw.
void Share(unsigned helpers, const std::function<void(bool)>& work, const std::function<void()>& meanwhile);

}  // namespace ascend_sim
