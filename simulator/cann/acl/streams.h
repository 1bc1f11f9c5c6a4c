// Work is done when it is issued, unless its stream is blocked by a notify. What streams keep track of is whether the
// host has waited for the work, as it must on a device. All this is safe from any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "acl/acl.h"

namespace ascend_sim {

struct StreamProgress;

// A launch, a copy or a fill that was put on a stream.
struct Task {
  std::shared_ptr<const StreamProgress> stream;  // null if there is no such task
  uint64_t number = 0;
  std::string name;

  // True until the host has waited for it.
  bool MayBeRunning() const;
};

// Registers work that the caller does at once. A null stream is the default one. Throws Refusal for a stream that does
// not exist or is blocked.
Task Enqueue(aclrtStream stream, std::string name);

// Does `work` at once, or on a blocked stream when the notify is recorded.
void RunInOrder(aclrtStream stream, std::function<void()> work);

void AwaitAllStreams();

}  // namespace ascend_sim
