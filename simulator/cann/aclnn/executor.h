// What all aclnn calls share: the two phases, and a task's use of device memory.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "cann/acl/protection.h"
#include "cann/acl/stream_races.h"
#include "cann/aclnn/descriptions.h"

namespace ascend_sim::aclnn {

// The result of a first phase. It can be launched once.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual size_t WorkspaceBytes() const { return 0; }
  // Throws Refusal if a description is gone. After this, the caller may destroy them.
  virtual void RequireDescriptions() const {}
  virtual void Launch(void* workspace, const std::shared_ptr<const Task>& task) = 0;
};

// `type` names the operator. The second phase is LaunchAclnn, with the same type.
aclnnStatus RunFirstPhase(const char* type, uint64_t* workspaceSize, aclOpExecutor** executor,
                          const std::function<std::shared_ptr<Executor>()>& prepare);

// While it exists, the host can reach the device memory that was added.
class TaskMemory {
 public:
  // These throw Refusal unless the bytes lie inside one live allocation.
  void Add(const std::string& name, const void* address, size_t bytes, Use use);
  void Add(const std::string& name, const View& view, Use use);

  // Checks the task for races with other streams.
  void NoteUsedBy(const std::shared_ptr<const Task>& task) const { NoteUses(uses_, task); }

 private:
  Reachable reachable_;
  std::vector<UsedBytes> uses_;
};

// Such as float32[32, 1000].
std::string Describe(const gert::Tensor& tensor);

}  // namespace ascend_sim::aclnn
