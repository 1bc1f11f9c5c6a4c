#include "cann/aclnn/executor.h"

#include <map>
#include <mutex>

#include "ascend_sim/aclnn.h"
#include "ascend_sim/operator.h"
#include "cann/acl/device.h"
#include "cann/acl/heap.h"
#include "support/text.h"

namespace ascend_sim {
namespace aclnn {
namespace {

struct Prepared {
  std::string type;
  std::shared_ptr<Executor> executor;
};

auto& executors = *new Table<Prepared>;

// For each operator, why its first phase has last failed. The extensions of torch_npu ignore that status, and go on to
// the second phase with a null executor.
std::mutex refusalsMutex;
auto& refusals = *new std::map<std::string, std::string>;

void NoteRefusal(const char* type, const char* message) {
  const std::scoped_lock lock(refusalsMutex);
  refusals[type] = message;
}

void RepeatRefusal(const char* type) {
  const std::scoped_lock lock(refusalsMutex);
  const auto found = refusals.find(type);
  if (found == refusals.end()) return;
  throw Refusal(kNullArgument, Text("the executor is null, because the first phase has failed: ", found->second));
}

}  // namespace

aclnnStatus RunFirstPhase(const char* type, uint64_t* workspaceSize, aclOpExecutor** executor,
                          const std::function<std::shared_ptr<Executor>()>& prepare) {
  return StatusOfTask(type, [&] {
    try {
      RequireContext();
      if (workspaceSize == nullptr || executor == nullptr) throw Refusal(kNullArgument, "a result pointer is null");
      const auto prepared = std::make_shared<Prepared>(Prepared{type, prepare()});
      *workspaceSize = prepared->executor->WorkspaceBytes();
      *executor = executors.Add<aclOpExecutor>(prepared);
    } catch (const std::exception& error) {
      NoteRefusal(type, error.what());
      throw;
    }
  });
}

void TaskMemory::Add(const std::string& name, const void* address, size_t bytes, Use use) {
  if (bytes == 0) return;
  const std::optional<size_t> left = DeviceHeap().BytesLeft(address);
  if (!left) throw Refusal(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, name + " is not in live device memory");
  if (bytes > *left) {
    throw Refusal(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                  Text(name, " needs ", bytes, " bytes, but its allocation has ", *left));
  }
  reachable_.Add(Bytes::At(address, bytes));
  if (use == Use::kWrite) DeviceHeap().NoteWritten(address);
  uses_.push_back({Bytes::At(address, bytes), use});
}

void TaskMemory::Add(const std::string& name, const View& view, Use use) {
  Add(name, view.tensor.GetAddr(), view.SpannedBytes(), use);
  if (view.SpannedBytes() <= view.tensor.GetSize()) return;
  // Another stream may use the gaps between the elements, so only the first and the last byte count as used.
  const Bytes span = uses_.back().bytes;
  uses_.back().bytes.end = span.begin + 1;
  uses_.push_back({{span.end - 1, span.end}, use});
}

std::string Describe(const gert::Tensor& tensor) {
  std::string sizes;
  for (size_t axis = 0; axis < tensor.GetStorageShape().GetDimNum(); ++axis) {
    sizes += Text(axis == 0 ? "" : ", ", tensor.GetStorageShape()[axis]);
  }
  return Text(Name(tensor.GetDataType()), '[', sizes, ']');
}

}  // namespace aclnn

aclnnStatus LaunchAclnn(const char* type, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream) {
  using namespace aclnn;
  return StatusOfTask(type, [&] {
    RequireContext();
    if (executor == nullptr) RepeatRefusal(type);
    const auto prepared = executors.Take(executor, "the executor");
    if (prepared->type != type) throw Refusal(kInvalidArgument, "the executor is one of " + prepared->type);
    if (const size_t needed = prepared->executor->WorkspaceBytes(); workspaceSize < needed) {
      throw Refusal(kInvalidArgument, Text("workspaceSize is ", workspaceSize, ", but must be ", needed));
    }
    prepared->executor->RequireDescriptions();
    RunInOrder(stream, [=] { prepared->executor->Launch(workspace, Enqueue(stream, prepared->type, {})); });
  });
}

}  // namespace ascend_sim
