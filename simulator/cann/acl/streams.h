// Work is done when it is issued, unless its stream is blocked by a notify. What streams keep track of is the order
// that a device would guarantee: which tasks a task follows, and which the host has waited for. All this is safe from
// any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "acl/acl.h"
#include "cann/acl/mistakes.h"

namespace ascend_sim {

struct StreamProgress;

// For each stream, the last of its tasks that must end before some point is reached.
using Frontier = std::map<std::shared_ptr<StreamProgress>, uint64_t>;

// A launch, a copy or a fill that was put on a stream, or something that the host does itself.
struct Task {
  std::string name;
  HostSite site;
  std::shared_ptr<StreamProgress> stream = nullptr;  // null for the host
  uint64_t number = 0;
  Frontier after = {};

  // True until the host has waited for it.
  bool MayBeRunning() const;
  // Whether a device is sure to end `earlier` before it starts this task.
  bool Follows(const Task& earlier) const;
};

// Registers work that the caller does at once. A null stream is the default one. Throws Refusal for a stream that does
// not exist or is blocked.
std::shared_ptr<const Task> Enqueue(aclrtStream stream, std::string name, const HostSite& site);

// Throws Refusal for a stream that does not exist.
void RequireStream(aclrtStream stream);

// Does `work` at once, or on a blocked stream when the notify is recorded.
void RunInOrder(aclrtStream stream, std::function<void()> work);

// The host waits for this task, and so for all that it follows.
void Await(const Task& task);
void AwaitAllStreams();

}  // namespace ascend_sim
