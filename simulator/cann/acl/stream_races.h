// Finds races between streams, and between a stream and the host. For each byte it keeps the tasks that have used it
// last. A new use must follow all of those with which it conflicts. Any thread may call these functions.
#pragma once

#include <memory>
#include <vector>

#include "cann/acl/heap.h"
#include "cann/acl/streams.h"

namespace ascend_sim {

struct UsedBytes {
  Bytes bytes;
  Use use;
};

// Reports each earlier task that this use does not follow. Returns whether there was any.
bool CheckUse(const UsedBytes& used, const Task& task);

// Checks a task's uses, and keeps them for later checks. They may overlap each other.
void NoteUses(std::vector<UsedBytes> uses, const std::shared_ptr<const Task>& task);

// Returns the uses of `bytes` by tasks that the host has not waited for.
std::vector<UsedBytes> UnfinishedUses(Bytes bytes);

// Call it when memory is freed, because its addresses may be used again.
void ForgetUses(Bytes bytes);

}  // namespace ascend_sim
