// Turns a tiled call into a launch.
#include <algorithm>
#include <list>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "ascend_sim/operator.h"
#include "cann/op_runtime/huge_pages.h"

namespace ascend_sim {
namespace {

// Waking a worker takes about as long as one thread needs for this many bytes.
constexpr size_t kSmallBytes = size_t{200} * 1024;
constexpr size_t kMaxArguments = 64;

class NoWorkspace : public std::bad_alloc {
 public:
  explicit NoWorkspace(size_t bytes) : message_("cannot allocate a workspace of " + std::to_string(bytes) + " bytes") {}
  const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  // Unlike std::string, this can be copied without throwing.
};

// The kernel's part of the workspace.
class Workspace {
 public:
  Workspace(size_t wholeBytes, void* given)
      : bytes_(wholeBytes > kSystemWorkspaceBytes ? wholeBytes - kSystemWorkspaceBytes : 0) {
    if (bytes_ == 0) return;
    if (given != nullptr) {
      data_ = static_cast<uint8_t*>(given) + kSystemWorkspaceBytes;
      return;
    }
    owned_.reset(new (std::nothrow) Block[(bytes_ - 1) / sizeof(Block) + 1]);
    if (owned_ == nullptr) throw NoWorkspace(bytes_);
    data_ = owned_.get();
    PreferHugePages(data_, bytes_);
  }

  Allocation Memory() const { return {"workspace", data_, bytes_, Role::kWorkspace}; }

 private:
  struct alignas(kBlockBytes) Block {
    uint8_t bytes[kBlockBytes];
  };

  size_t bytes_;
  Block empty_;  // CANN's pointer is past the system's part even if the tiling asks for nothing, so it is never null.
  void* data_ = &empty_;
  std::unique_ptr<Block[]> owned_;
};

// Builds the data that a kernel's ListTensorDesc reads; see ascendc/tensor_list.h. It includes the shapes only if they
// all have the same rank.
std::vector<uint64_t> DescribeList(Span<gert::Tensor> tensors) {
  const auto rankOf = [](const gert::Tensor& tensor) { return tensor.GetStorageShape().GetDimNum(); };
  const size_t rank = tensors.size == 0 ? 0 : rankOf(tensors[0]);
  const bool hasShapes =
      rank > 0 && std::all_of(tensors.begin(), tensors.end(), [&](const auto& one) { return rankOf(one) == rank; });
  std::vector<uint64_t> words = {0};
  if (!hasShapes) words.push_back(uint64_t{tensors.size} << 32U);
  for (uint64_t i = 0; hasShapes && i < tensors.size; ++i) {
    words.push_back(i << 32U | rank);
    words.insert(words.end(), &tensors[i].GetStorageShape()[0], &tensors[i].GetStorageShape()[0] + rank);
  }
  words[0] = words.size() * sizeof(uint64_t);
  for (const gert::Tensor& tensor : tensors) words.push_back(reinterpret_cast<uintptr_t>(tensor.GetAddr()));
  return words;
}

// Collects a kernel's arguments in order, and the memory that they point to.
class Arguments {
 public:
  Arguments(std::vector<Allocation>& memory, size_t count) : memory_(memory) { memory.reserve(count); }

  void Add(const Allocation& allocation) {
    memory_.push_back(allocation);
    pointers_[count_++] = static_cast<uint8_t*>(allocation.data);
  }

  void Add(const ops::OpParamDef::Fields& parameter, Span<gert::Tensor> tensors, Role role) {
    const char* name = parameter.name.c_str();
    for (const gert::Tensor& tensor : tensors) {
      memory_.push_back({name, tensor.GetAddr(), tensor.GetSize(), role});
      tensorBytes_ += memory_.back().bytes;
    }
    if (parameter.option == ops::DYNAMIC) {
      std::vector<uint64_t>& list = lists_.emplace_back(DescribeList(tensors));
      return Add({name, list.data(), list.size() * sizeof(uint64_t), Role::kInput});
    }
    pointers_[count_++] = tensors.size == 0 ? nullptr : static_cast<uint8_t*>(tensors[0].GetAddr());
  }

  uint8_t* const* Pointers() const { return pointers_; }
  size_t TensorBytes() const { return tensorBytes_; }

 private:
  std::vector<Allocation>& memory_;
  std::list<std::vector<uint64_t>> lists_;
  size_t tensorBytes_ = 0;
  size_t count_ = 0;
  uint8_t* pointers_[kMaxArguments];
};

}  // namespace

void Operator::Execute(const OperatorCall& call, const Tiling& tiling, const Options& options,
                       const Execution& execution) const {
  const Combination& combination = Match(call);
  const KernelCopy* kernel = execution.kernel != nullptr ? execution.kernel : combination.kernel;
  if (kernel == nullptr) {
    throw std::invalid_argument("no kernel named " + entry_ + " was built for these types of " + definition_.type);
  }
  const size_t count = parameters_.size() + (execution.computedShapes.size == 0 ? 2 : 3);
  if (kernel->argumentCount != count || count > kMaxArguments) {
    throw std::invalid_argument(entry_ + " must take " + std::to_string(count) + " arguments, of at most " +
                                std::to_string(kMaxArguments) + ": inputs, outputs, workspace and tiling");
  }

  Launch launch;
  Arguments arguments(launch.memory, count);
  for (size_t i = 0; i < parameters_.size(); ++i) {
    const Role usual = i < call.inputs.Declarations() ? Role::kInput : Role::kOutput;
    arguments.Add(parameters_[i], call.Of(i), execution.roles.size == 0 ? usual : execution.roles[i]);
  }
  if (execution.roles.size != 0) MergeOverlaps(launch.memory);
  if (const Span<uint64_t> shapes = execution.computedShapes; shapes.size != 0) {
    arguments.Add({"the outputs' shapes", shapes.data, shapes.size * sizeof(uint64_t), Role::kOptionalOutput});
  }
  const Workspace workspace(tiling.workspaceBytes, execution.workspace);
  arguments.Add(workspace.Memory());
  arguments.Add({"tiling", const_cast<void*>(tiling.data.GetData()), tiling.data.GetDataSize(), Role::kInput});
  launch.kernel = [entry = kernel->call, &arguments] { entry(arguments.Pointers()); };
  launch.name = (kernel == combination.kernel ? combination.name : entry_).c_str();
  launch.blockDim = tiling.blockDim;
  launch.tilingKey = tiling.key;
  launch.batchMode = tiling.scheduleMode == 1;
  launch.isOperator = true;
  launch.workspace = workspace.Memory().data;
  launch.small = arguments.TensorBytes() < kSmallBytes;
  launch.repeatableGarbage = execution.repeatableGarbage;
  Run(launch, options);
}

}  // namespace ascend_sim
