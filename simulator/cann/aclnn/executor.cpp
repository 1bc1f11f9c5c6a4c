// An aclnn call, from its arguments to its launch.
#include <memory>

#include "ascend_sim/aclnn.h"
#include "ascend_sim/operator.h"
#include "cann/acl/device.h"
#include "cann/acl/heap.h"
#include "cann/acl/protection.h"
#include "cann/acl/stream_races.h"
#include "cann/aclnn/descriptions.h"
#include "state/report.h"

namespace ascend_sim {
namespace aclnn {
namespace {

void RequireDeviceMemory(const std::string& name, const void* address, size_t bytes) {
  const std::optional<size_t> left = DeviceHeap().BytesLeft(address);
  if (!left) throw Refusal(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, name + " is not in live device memory");
  if (bytes > *left) {
    throw Refusal(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                  Text(name, " needs ", bytes, " bytes, but its allocation has ", *left));
  }
}

class Executor {
 public:
  Executor(const Operator& op, std::initializer_list<AclnnArgument> arguments) : operator_(op) {
    const ops::OpDef::Fields& definition = op.Definition();
    const AclnnArgument* next = arguments.begin();
    for (const ops::OpParamDef& input : definition.inputs) AddTensor(input.Spec(), *next++);
    for (size_t i = 0; i < definition.attributes.size(); ++i, ++next) {
      const bool* flag = std::get_if<bool>(next);
      attributes_.push_back(flag != nullptr ? Attribute(*flag) : Attribute(std::get<int64_t>(*next)));
    }
    for (const ops::OpParamDef& output : definition.outputs) AddTensor(output.Spec(), *next++);
    const size_t inputs = definition.inputs.size();
    call_ = {{{tensors_.data(), inputs}},
             {{tensors_.data() + inputs, definition.outputs.size()}},
             {attributes_.data(), attributes_.size()}};
    for (size_t i = 0; i < inputs; ++i) declared_.emplace_back(i, tensors_[i].IsExist() ? 1 : 0);
    call_.inputs.declared = {declared_.data(), inputs};
    if (!HasNothingToDo(call_)) tiling_ = op.Tile(call_, DeviceOptions().chip);
  }

  const std::string& Type() const { return operator_.Definition().type; }
  size_t WorkspaceBytes() const { return tiling_.workspaceBytes; }

  // The checks of the second phase. After them, the caller may destroy the descriptions.
  void Accept(size_t workspaceBytes) {
    if (HasNothingToDo(call_)) return;
    if (workspaceBytes < WorkspaceBytes()) {
      throw Refusal(kInvalidArgument, Text("workspaceSize is ", workspaceBytes, ", but must be ", WorkspaceBytes()));
    }
    for (const Given& given : given_) {
      if (const auto* array = std::get_if<const aclIntArray*>(&given.handle)) {
        IntArrays().Get(*array, given.name);
      } else if (given.view != nullptr) {
        Views().Get(std::get<const aclTensor*>(given.handle), given.name);
      }
    }
  }

  void Launch(void* workspace, const std::shared_ptr<const Task>& task) {
    if (HasNothingToDo(call_)) return;
    const Reachable reachable;
    std::vector<UsedBytes> uses;
    const auto reach = [&](const std::string& name, const void* address, size_t bytes, Use use) {
      if (bytes == 0) return;
      RequireDeviceMemory(name, address, bytes);
      reachable.Add(Bytes::At(address, bytes));
      if (use == Use::kWrite) DeviceHeap().NoteWritten(address);
      uses.push_back({Bytes::At(address, bytes), use});
    };
    reach("the workspace", workspace, WorkspaceBytes(), Use::kWrite);
    std::vector<std::vector<char>> copies;
    for (size_t i = 0; i < tensors_.size(); ++i) {
      const std::shared_ptr<const View>& view = given_[i].view;
      if (view == nullptr) continue;
      reach(given_[i].name, view->tensor.GetAddr(), view->SpannedBytes(),
            i < call_.inputs.size ? Use::kRead : Use::kWrite);
      if (view->IsContiguous() || view->SpannedBytes() == 0) continue;
      tensors_[i].Place(copies.emplace_back(view->Gathered()).data());
      // Another stream may use the gaps between the elements, so only the first and the last byte count as used.
      const auto [span, use] = uses.back();
      uses.back().bytes.end = span.begin + 1;
      uses.push_back({{span.end - 1, span.end}, use});
    }
    NoteUses(uses, task);
    Options options = DeviceOptions();
    options.autoSync = false;  // The package for a device is built without auto-sync too.
    Execution execution;
    execution.workspace = workspace;
    RunWithTimeout(options, [&](const Options& limited) { operator_.Execute(call_, tiling_, limited, execution); });
  }

 private:
  // An input or an output. Unless it is absent, `view` or `values` keeps what the handle described alive.
  struct Given {
    std::string name;
    AclnnArgument handle;  // CANN may read it until the second phase
    std::shared_ptr<const View> view;
    std::shared_ptr<const std::vector<int64_t>> values;
  };

  void AddTensor(const ops::OpParamDef::Fields& parameter, const AclnnArgument& argument) {
    if (const auto* array = std::get_if<const aclIntArray*>(&argument)) {
      const auto values = IntArrays().Get(*array, parameter.name);
      given_.push_back({parameter.name, argument, nullptr, values});
      gert::Tensor& tensor = tensors_.emplace_back();
      tensor.SetDataType(ge::DT_INT64);
      tensor.MutableStorageShape().AppendDim(static_cast<int64_t>(values->size()));
      tensor.Place(values->data(), gert::kOnHost);
      return;
    }
    if (parameter.option == ops::OPTIONAL && std::get<const aclTensor*>(argument) == nullptr) {
      given_.push_back({parameter.name, argument, nullptr, nullptr});
      tensors_.emplace_back().SetExist(false);
      return;
    }
    const auto view = Views().Get(std::get<const aclTensor*>(argument), parameter.name);
    if (!parameter.autoContiguous && !view->IsContiguous()) {
      throw Refusal(kInvalidArgument, parameter.name + " must be contiguous");
    }
    given_.push_back({parameter.name, argument, view, nullptr});
    tensors_.push_back(view->tensor);
  }

  const Operator& operator_;
  std::vector<Given> given_;           // for each tensor
  std::vector<gert::Tensor> tensors_;  // inputs, then outputs
  std::vector<Attribute> attributes_;
  std::vector<gert::AnchorInstanceInfo>
      declared_;  // An absent input keeps its place, but its declaration has no tensor.
  OperatorCall call_;
  Tiling tiling_;
};

Table<Executor> executors;

}  // namespace
}  // namespace aclnn

aclnnStatus PrepareAclnn(const char* type, std::initializer_list<AclnnArgument> arguments, uint64_t* workspaceSize,
                         aclOpExecutor** executor) {
  using namespace aclnn;
  return StatusOf(type, [&] {
    RequireContext();
    if (workspaceSize == nullptr || executor == nullptr) throw Refusal(kNullArgument, "a result pointer is null");
    const auto prepared = std::make_shared<Executor>(Registry::Global().Find(type), arguments);
    *workspaceSize = prepared->WorkspaceBytes();
    *executor = executors.Add<aclOpExecutor>(prepared);
  });
}

aclnnStatus LaunchAclnn(const char* type, void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                        aclrtStream stream) {
  using namespace aclnn;
  return StatusOf(type, [&] {
    RequireContext();
    const auto prepared = executors.Take(executor, "the executor");
    if (prepared->Type() != type) throw Refusal(kInvalidArgument, "the executor is one of " + prepared->Type());
    prepared->Accept(workspaceSize);
    RunInOrder(stream, [=] { prepared->Launch(workspace, Enqueue(stream, prepared->Type(), {})); });
  });
}

}  // namespace ascend_sim
