// The kernel of every operator for NPU tensors. It puts an aclnn call into the task queue of torch_npu, and returns.
//
// build.py compiles this file on the user's machine. It knows no operator: plans.py describes each new call.
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/core/grad_mode.h>
#include <torch/library.h>

#include <array>
#include <atomic>
#include <cstring>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "torch_npu/csrc/core/npu/NPUFormat.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace {

using Integers = std::vector<int64_t>;
using torch::jit::Stack;

constexpr int kVectorCores = 1;  // a kind of limit
constexpr size_t kMaxPlans = 4096;
constexpr size_t kMaxArguments = 16;

// The functions of CANN, as the package's own library sees them.
struct Runtime {
  void* (*createTensor)(const int64_t* sizes, uint64_t rank, int type, const int64_t* strides, int64_t offset,
                        int format, const int64_t* storageSizes, uint64_t storageRank, void* data);
  void* (*createIntArray)(const int64_t* values, uint64_t count);
  int (*destroyTensor)(void* tensor);
  int (*destroyIntArray)(void* array);
  const char* (*recentError)();
  int (*useLimitsOf)(aclrtStream stream);
  int (*limitOfThisThread)(int kind, uint32_t* value);
} runtime;

Integers ToIntegers(const c10::IValue& tuple) {
  Integers values;
  for (const c10::IValue& value : tuple.toTupleRef().elements()) values.push_back(value.toInt());
  return values;
}

const c10::IValue& Field(const c10::IValue& tuple, size_t index) { return tuple.toTupleRef().elements().at(index); }

Integers RowMajorStrides(const Integers& sizes) {
  Integers strides(sizes.size(), 1);
  for (size_t axis = sizes.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * sizes[axis];
  return strides;
}

struct View {
  explicit View(const c10::IValue& fields)
      : sizes(ToIntegers(Field(fields, 0))), strides(ToIntegers(Field(fields, 1))) {
    const Integers dense = RowMajorStrides(sizes);
    for (size_t axis = 0; axis < sizes.size(); ++axis) isRowMajor &= sizes[axis] == 1 || strides[axis] == dense[axis];
  }

  at::Tensor CopyOf(const at::Tensor& tensor) const { return tensor.as_strided(sizes, strides).contiguous(); }

  Integers sizes;
  Integers strides;
  bool isRowMajor = true;
};

// One argument of an aclnn function.
struct Argument {
  enum Kind { kNumber, kArray, kTensor };

  explicit Argument(const c10::IValue& fields)
      : kind(static_cast<Kind>(Field(fields, 0).toInt())),
        number(Field(fields, 1).toInt()),
        values(ToIntegers(Field(fields, 2))),
        strides(kind == kTensor ? RowMajorStrides(values) : Integers()) {}

  Kind kind;
  int64_t number;   // or a tensor's type
  Integers values;  // or a tensor's sizes
  Integers strides;
};

// All that a call needs apart from its data. LowerStrided in python/binding/ops/lowering.cpp explains the views.
struct Plan {
  explicit Plan(const c10::IValue& fields)
      : name(Field(fields, 0).toStringRef()),
        firstPhase(Field(fields, 1).toInt()),
        secondPhase(Field(fields, 2).toInt()),
        x(Field(fields, 4)),
        outputSizes(ToIntegers(Field(fields, 5))),
        outputTypes(ToIntegers(Field(fields, 6))),
        result(Field(fields, 7)),
        indexOffset(Field(fields, 9).toInt()) {
    for (const c10::IValue& argument : Field(fields, 3).toTupleRef().elements()) arguments.emplace_back(argument);
    for (const c10::IValue& gap : Field(fields, 8).toTupleRef().elements()) gaps.push_back(ToIntegers(gap));
    TORCH_CHECK(arguments.size() + 2 <= kMaxArguments, name, " has too many arguments");
  }

  std::string name;
  intptr_t firstPhase;
  intptr_t secondPhase;
  std::vector<Argument> arguments;
  View x;
  Integers outputSizes;
  Integers outputTypes;
  View result;
  std::vector<Integers> gaps;
  int64_t indexOffset;
  std::atomic<int64_t> workspaceBytes{-1};  // known after the first launch
};

// The first phase takes only pointers and integers, each of which fills one register or one word of the stack. The
// caller removes them again, so a function may be given more words than it reads.
template <size_t... kIndices>
int CallWithWords(intptr_t function, const std::array<intptr_t, kMaxArguments>& words,
                  std::index_sequence<kIndices...>) {
  return reinterpret_cast<int (*)(decltype(intptr_t(kIndices))...)>(function)(words[kIndices]...);
}

// One aclnn call. It holds only addresses. PyTorch's allocator reuses memory in the order of the stream, so the tensors
// may be freed as soon as the call is in the queue.
class Launch {
 public:
  Launch(std::shared_ptr<Plan> plan, aclrtStream stream) : plan_(std::move(plan)), stream_(stream) {}
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch() { DestroyDescriptions(); }

  void AddTensor(const at::Tensor& tensor) { tensors_.push_back(const_cast<void*>(tensor.const_data_ptr())); }

  // Runs the first phase, unless the plan already knows the size of the workspace. So the caller gets the error of a
  // call that CANN refuses, and later calls leave that phase to the queue's thread.
  int64_t WorkspaceBytes() {
    if (plan_->workspaceBytes < 0) {
      const int status = Prepare();
      const char* cause = status == 0 ? nullptr : runtime.recentError();
      TORCH_CHECK(status == 0, plan_->name, "GetWorkspaceSize failed with status ", status, ": ", cause ? cause : "");
      plan_->workspaceBytes = static_cast<int64_t>(workspaceBytes_);
    }
    return plan_->workspaceBytes;
  }

  // The queue's thread calls this.
  int Run(void* workspace) {
    int status = c10_npu::check_dequeue_need_use(stream_) ? runtime.useLimitsOf(stream_) : 0;
    if (status == 0 && executor_ == nullptr) status = Prepare();
    if (status == 0) {
      TORCH_CHECK(static_cast<int64_t>(workspaceBytes_) <= plan_->workspaceBytes, "the core limit has changed while ",
                  plan_->name, " was in the queue");
      const auto secondPhase = reinterpret_cast<int (*)(void*, uint64_t, void*, aclrtStream)>(plan_->secondPhase);
      status = secondPhase(workspace, workspaceBytes_, std::exchange(executor_, nullptr), stream_);
    }
    DestroyDescriptions();
    return status;
  }

 private:
  int Prepare() {
    void* const* tensor = tensors_.data();
    for (const Argument& argument : plan_->arguments) {
      const int64_t* values = argument.values.empty() ? &argument.number : argument.values.data();  // never null
      const uint64_t count = argument.values.size();
      void* description = nullptr;
      if (argument.kind == Argument::kArray) description = runtime.createIntArray(values, count);
      if (argument.kind == Argument::kTensor) {
        description = runtime.createTensor(values, count, static_cast<int>(argument.number), argument.strides.data(), 0,
                                           ACL_FORMAT_ND, values, count, *tensor++);
      }
      words_[described_++] =
          argument.kind == Argument::kNumber ? argument.number : reinterpret_cast<intptr_t>(description);
    }
    words_[described_] = reinterpret_cast<intptr_t>(&workspaceBytes_);
    words_[described_ + 1] = reinterpret_cast<intptr_t>(&executor_);
    return CallWithWords(plan_->firstPhase, words_, std::make_index_sequence<kMaxArguments>());
  }

  void DestroyDescriptions() {
    for (size_t i = 0; i < described_; ++i) {
      void* description = reinterpret_cast<void*>(words_[i]);
      if (plan_->arguments[i].kind == Argument::kArray) runtime.destroyIntArray(description);
      if (plan_->arguments[i].kind == Argument::kTensor) runtime.destroyTensor(description);
    }
    described_ = 0;
  }

  std::shared_ptr<Plan> plan_;
  aclrtStream stream_;
  c10::SmallVector<void*, 8> tensors_;  // the inputs that are present, and then the outputs
  std::array<intptr_t, kMaxArguments> words_{};
  size_t described_ = 0;
  uint64_t workspaceBytes_ = 0;
  void* executor_ = nullptr;
};

// Everything that a plan depends on.
class Key {
 public:
  Key(c10::ArrayRef<c10::IValue> arguments, uint32_t coreLimit) {
    words_.push_back(coreLimit);
    for (const c10::IValue& argument : arguments) {
      words_.push_back(argument.isNone());
      if (argument.isTensor()) {
        const at::Tensor& tensor = argument.toTensor();
        words_.append(
            {int64_t(tensor.scalar_type()), int64_t(tensor.device().type()), tensor.device().index(), tensor.dim()});
        words_.append(tensor.sizes().begin(), tensor.sizes().end());
        words_.append(tensor.strides().begin(), tensor.strides().end());
      } else if (argument.isList()) {
        words_.push_back(static_cast<int64_t>(argument.toListRef().size()));
        for (const c10::IValue& value : argument.toListRef()) words_.push_back(value.toInt());
      } else if (!argument.isNone()) {
        words_.push_back(argument.isBool() ? argument.toBool() : argument.toInt());
      }
    }
  }

  bool operator==(const Key& other) const { return words_ == other.words_; }

  struct Hash {
    size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(key.words_.data()), key.words_.size_in_bytes()});
    }
  };

 private:
  c10::SmallVector<int64_t, 32> words_;
};

// Returns the current stream, without waiting for the queue. This thread then has the stream's core limit.
aclrtStream CurrentStream() {
  aclrtStream stream = c10_npu::getCurrentNPUStream().stream(/*need_empty=*/false);
  if (c10_npu::check_enqueue_need_use(stream)) {
    const int status = runtime.useLimitsOf(stream);
    TORCH_CHECK(status == 0, "aclrtUseStreamResInCurrentThread failed with status ", status);
  }
  return stream;
}

uint32_t CoreLimit() {
  uint32_t cores = 0;
  const int status = runtime.limitOfThisThread(kVectorCores, &cores);
  TORCH_CHECK(status == 0, "aclrtGetResInCurrentThread failed with status ", status);
  return cores;
}

// torch_npu may keep a tensor in one of CANN's tiled formats.
void Untile(c10::IValue& argument) {
  if (!argument.isTensor() || !argument.toTensor().is_privateuseone()) return;
  const int64_t format = at_npu::native::get_npu_format(argument.toTensor());
  if (format != ACL_FORMAT_ND && format != ACL_FORMAT_NCHW && format != ACL_FORMAT_NHWC && format != ACL_FORMAT_NCDHW) {
    argument = at_npu::native::npu_format_cast(argument.toTensor(), ACL_FORMAT_ND);
  }
}

// The operator has searched only a part of x. This gives the indices in the whole.
at::Tensor IndicesInX(const Plan& plan, const at::Tensor& inPart) {
  at::Tensor indices = plan.indexOffset == 0 ? inPart : inPart + plan.indexOffset;
  for (const Integers& gap : plan.gaps) indices = indices + inPart.floor_divide(gap[0]) * gap[1];
  return indices;
}

class Kernel final : public c10::OperatorKernel {
 public:
  explicit Kernel(const c10::OperatorHandle& planner) : planner_(planner) {}

  void operator()(const c10::OperatorHandle& op, c10::DispatchKeySet /*keys*/, Stack* stack) {
    const size_t count = op.schema().arguments().size();
    std::for_each(stack->end() - count, stack->end(), Untile);
    const c10::ArrayRef<c10::IValue> arguments = torch::jit::last(*stack, count);
    const at::Tensor& x = arguments[0].toTensor();
    const at::AutoDispatchBelowADInplaceOrView belowAutograd;
    const c10::OptionalDeviceGuard device(x.is_privateuseone() ? std::optional(x.device()) : std::nullopt);
    aclrtStream stream = CurrentStream();
    const std::shared_ptr<Plan> plan = PlanFor(arguments);

    c10::SmallVector<at::Tensor, 2> outputs;
    for (const int64_t type : plan->outputTypes) {
      const Integers& sizes = plan->result.isRowMajor ? plan->result.sizes : plan->outputSizes;
      outputs.push_back(at::empty(sizes, x.options().dtype(static_cast<at::ScalarType>(type))));
    }
    if (outputs[0].numel() != 0) {
      Queue(plan, stream, arguments, outputs);
      outputs.back() = IndicesInX(*plan, outputs.back());
    }

    torch::jit::drop(*stack, count);
    for (size_t i = outputs.size() - op.schema().returns().size(); i < outputs.size(); ++i) {
      stack->emplace_back(plan->result.isRowMajor ? std::move(outputs[i]) : plan->result.CopyOf(outputs[i]));
    }
  }

 private:
  std::shared_ptr<Plan> PlanFor(c10::ArrayRef<c10::IValue> arguments) {
    Key key(arguments, CoreLimit());
    {
      const std::scoped_lock lock(mutex_);
      if (const auto known = plans_.find(key); known != plans_.end()) return known->second;
    }
    Stack answer = arguments.vec();
    planner_.callBoxedForDispatchKey(c10::DispatchKey::PrivateUse1, answer);
    auto plan = std::make_shared<Plan>(answer.at(0));
    const std::scoped_lock lock(mutex_);
    if (plans_.size() == kMaxPlans) plans_.clear();
    plans_.emplace(std::move(key), plan);
    return plan;
  }

  static void Queue(const std::shared_ptr<Plan>& plan, aclrtStream stream, c10::ArrayRef<c10::IValue> arguments,
                    c10::ArrayRef<at::Tensor> outputs) {
    const at::Tensor& x = arguments[0].toTensor();
    c10::SmallVector<at::Tensor, 4> inputs = {plan->x.isRowMajor ? x : plan->x.CopyOf(x)};
    for (const c10::IValue& argument : arguments.slice(1)) {
      if (argument.isTensor()) inputs.push_back(argument.toTensor().contiguous());
    }
    auto launch = std::make_shared<Launch>(plan, stream);
    for (const at::Tensor& input : inputs) launch->AddTensor(input);
    for (const at::Tensor& output : outputs) launch->AddTensor(output);
    const int64_t bytes = launch->WorkspaceBytes();
    const at::Tensor workspace = bytes == 0 ? at::Tensor() : at::empty({bytes}, x.options().dtype(at::kByte));
    void* address = bytes == 0 ? nullptr : workspace.data_ptr();
    at_npu::native::OpCommand::RunOpApiV2(plan->name, [launch, address] { return launch->Run(address); });
  }

  c10::OperatorHandle planner_;
  std::mutex mutex_;
  std::unordered_map<Key, std::shared_ptr<Plan>, Key::Hash> plans_;
};

// The derivatives are written in Python. A call that needs none does not go there.
void DifferentiateIfNeeded(const c10::OperatorHandle& op, c10::DispatchKeySet keys, Stack* stack) {
  const at::Tensor& x = torch::jit::last(*stack, op.schema().arguments().size())[0].toTensor();
  if ((x.requires_grad() && at::GradMode::is_enabled()) || x._fw_grad(/*level=*/0).defined()) {
    return op.callBoxedForDispatchKey(c10::DispatchKey::Autograd, *stack);
  }
  op.redispatchBoxed(keys & c10::after_autograd_keyset, stack);
}

// PyTorch warns when a kernel takes the place of another.
class IgnoreWarnings final : public c10::WarningHandler {
  void process(const c10::Warning& /*warning*/) override {}
};

}  // namespace

extern "C" __attribute__((visibility("default"))) void AscendReduceStart(const Runtime* functions) {
  runtime = *functions;
}

// Registers the kernels of torch.ops.ascend_reduce.<name>, for the rest of the process.
extern "C" __attribute__((visibility("default"))) void AscendReduceServe(const char* name, bool hasDerivative) {
  static auto& library = *new torch::Library(torch::Library::IMPL, "ascend_reduce", std::nullopt, __FILE__, __LINE__);
  IgnoreWarnings ignore;
  const c10::WarningUtils::WarningHandlerGuard quiet(&ignore);
  const auto planner =
      c10::Dispatcher::singleton().findSchemaOrThrow((std::string("ascend_reduce_plan::") + name).c_str(), "");
  library.impl(name, c10::DispatchKey::PrivateUse1,
               torch::CppFunction::makeFromBoxedFunctor(std::make_unique<Kernel>(planner)));
  if (!hasDerivative) return;
  library.impl(name, c10::DispatchKey::AutogradPrivateUse1,
               torch::CppFunction::makeFromBoxedFunction<DifferentiateIfNeeded>());
}
