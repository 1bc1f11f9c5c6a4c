// Notices when host code touches memory that it must not: device memory, or pinned memory that a copy may still be
// using. The pages of such memory are protected, so an access raises a signal. These functions do nothing unless
// IsStrict(). Any thread may call them.
#pragma once

#include <memory>
#include <vector>

#include "cann/acl/heap.h"
#include "cann/acl/streams.h"

namespace ascend_sim {

// Only the first call has an effect.
void InstallProtection();

// Gives the pages of `bytes` the protection that they need now. The bytes must lie in one block.
void Protect(Bytes bytes);

// Keeps host code away from the pinned memory of a task until the host has waited for it. The task's uses must be
// noted.
void HoldUntilFinished(Bytes pinned, std::shared_ptr<const Task> task);
// Call it after each wait.
void ReleaseFinishedCopies();

// While it exists, the simulator's threads can use the memory that it was given. Under a Guard they can also use any
// device memory, which is opened piece by piece as they touch it.
class Reachable {
 public:
  Reachable();
  Reachable(const Reachable&) = delete;
  Reachable& operator=(const Reachable&) = delete;
  ~Reachable();

  // It ignores bytes that are in no block.
  void Add(Bytes bytes) const;
};

}  // namespace ascend_sim
