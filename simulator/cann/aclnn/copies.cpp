// The two built-in operators of CANN that run here: copying and casting. The host does their work, so they have no
// estimate. With them, torch_npu can move any view to and from the device.
#include "ascend_sim/aclnn.h"
#include "ascend_sim/convert_elements.h"
#include "ascend_sim/operator.h"
#include "cann/acl/simulate.h"
#include "cann/aclnn/executor.h"
#include "support/text.h"

namespace ascend_sim::aclnn {
namespace {

View Broadcast(const View& source, const gert::Tensor& target) {
  const gert::Shape& from = source.tensor.GetStorageShape();
  const gert::Shape& to = target.GetStorageShape();
  View wide = source;
  wide.tensor.MutableStorageShape() = to;
  wide.strides.SetDimNum(to.GetDimNum());
  for (size_t back = 1; back <= std::max(from.GetDimNum(), to.GetDimNum()); ++back) {
    const int64_t size = back <= from.GetDimNum() ? from[from.GetDimNum() - back] : 1;
    if (size != 1 && (back > to.GetDimNum() || size != to[to.GetDimNum() - back])) {
      throw Refusal(kInvalidArgument, Text(Describe(source.tensor), " cannot be broadcast to ", Describe(target)));
    }
    if (back > to.GetDimNum()) continue;
    wide.strides[to.GetDimNum() - back] = size == 1 ? 0 : source.strides[from.GetDimNum() - back];
  }
  return wide;
}

class HostCopy final : public Executor {
 public:
  HostCopy(const aclTensor* target, const aclTensor* source)
      : target_(*Find(target, "the target")), source_(Broadcast(*Find(source, "the source"), target_.tensor)) {
    if (From() != To() && !(IsConvertible(From()) && IsConvertible(To()))) {
      throw Refusal(kInvalidArgument, Text("a cast from ", Name(From()), " to ", Name(To()), " is not simulated"));
    }
  }

  void Launch(void* /*workspace*/, const std::shared_ptr<const Task>& task) override {
    if (target_.SpannedBytes() == 0) return;
    TaskMemory memory;
    memory.Add("the source", source_, Use::kRead);
    memory.Add("the target", target_, Use::kWrite);
    memory.NoteUsedBy(task);
    LogTask(Text(task->name, " of ", Describe(source_.tensor), ", on the host"));
    if (From() == To()) return MayOverlap() ? target_.Scatter(source_.Gathered().data()) : target_.CopyFrom(source_);
    const size_t count = target_.tensor.GetShapeSize();
    if (source_.IsContiguous() && target_.IsContiguous() && !MayOverlap()) {
      return ConvertElements(From(), source_.tensor.GetAddr(), To(), target_.tensor.GetAddr(), count);
    }
    std::vector<char> converted(target_.tensor.GetSize());
    ConvertElements(From(), source_.Gathered().data(), To(), converted.data(), count);
    target_.Scatter(converted.data());
  }

 private:
  ge::DataType From() const { return source_.tensor.GetDataType(); }
  ge::DataType To() const { return target_.tensor.GetDataType(); }

  bool MayOverlap() const {
    const Bytes read = Bytes::At(source_.tensor.GetAddr(), source_.SpannedBytes());
    const Bytes written = Bytes::At(target_.tensor.GetAddr(), target_.SpannedBytes());
    return read.begin < written.end && written.begin < read.end;
  }

  View target_;
  View source_;
};

}  // namespace
}  // namespace ascend_sim::aclnn

using namespace ascend_sim::aclnn;
using namespace ascend_sim;

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): the names are CANN's
extern "C" {

ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src,
                                                                 uint64_t* workspaceSize, aclOpExecutor** executor) {
  return RunFirstPhase("InplaceCopy", workspaceSize, executor,
                       [&] { return std::make_shared<HostCopy>(selfRef, src); });
}

ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceCopy(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                                 aclrtStream stream) {
  return LaunchAclnn("InplaceCopy", workspace, workspaceSize, executor, stream);
}

ACL_FUNC_VISIBILITY aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out,
                                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return RunFirstPhase("Cast", workspaceSize, executor, [&] {
    if (Find(out, "out")->tensor.GetDataType() != static_cast<ge::DataType>(dtype)) {
      throw Refusal(kInvalidArgument, "out does not have the type dtype");
    }
    return std::make_shared<HostCopy>(out, self);
  });
}

ACL_FUNC_VISIBILITY aclnnStatus aclnnCast(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                          aclrtStream stream) {
  return LaunchAclnn("Cast", workspace, workspaceSize, executor, stream);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
