// An aclnn call of an operator that has a kernel, from its tiling to its launch.
#include <algorithm>

#include "ascend_sim/convert_elements.h"
#include "ascend_sim/guard.h"
#include "ascend_sim/strided_copy.h"
#include "cann/acl/core_limits.h"
#include "cann/acl/device.h"
#include "cann/acl/simulate.h"
#include "cann/aclnn/arguments.h"
#include "cann/aclnn/executor.h"
#include "cann/aclnn/served_operators.h"
#include "support/text.h"

namespace ascend_sim {
namespace aclnn {
namespace {

// For each output whose shape it computes, a kernel writes the rank and then up to 8 sizes.
constexpr size_t kShapeWords = 9;

class KernelCall final : public Executor {
 public:
  // `served` is null for an operator of the registry.
  KernelCall(const Operator& op, ServedOperator* served, std::initializer_list<AclnnArgument> arguments)
      : operator_(op), served_(served), arguments_(op, arguments), chip_(LimitedChip()) {
    const OperatorCall& call = arguments_.Call();
    const ops::OpDef::Fields& definition = op.Definition();
    launches_ = definition.outputs.empty() || definition.core.Spec().launchesWhenEmpty || !HasNothingToDo(call);
    if (!launches_) return;
    tiling_ = served == nullptr ? op.Tile(call, chip_) : served->loaded.Tile(call, chip_);
    if (served != nullptr) kernel_ = served->Kernel(op.Position(call), tiling_.key);
  }

  size_t WorkspaceBytes() const override { return tiling_.workspaceBytes; }

  void RequireDescriptions() const override {
    if (launches_) arguments_.RequireDescriptions();
  }

  void Launch(void* workspace, const std::shared_ptr<const Task>& task) override {
    if (!launches_) return;
    TaskMemory memory;
    memory.Add("the workspace", workspace, WorkspaceBytes(), Use::kWrite);
    std::string inputs;
    for (Operand& operand : arguments_.Operands()) {
      if (operand.view == nullptr) continue;
      memory.Add(operand.declared->name, *operand.view, IsWritten(operand) ? Use::kWrite : Use::kRead);
      if (!operand.isOutput) inputs += Describe(operand.view->tensor) + ", ";
      MakeContiguous(operand);
      if (operand.isOutput) SetInitialValue(operand);
    }
    memory.NoteUsedBy(task);
    LogTask(Text(task->name, " of ", inputs, "on ", tiling_.blockDim, tiling_.blockDim == 1 ? " core" : " cores"));
    const std::vector<uint64_t> shapes = RunKernel(workspace);
    for (const Operand& operand : arguments_.Operands()) {
      if (IsWritten(operand) && operand.view != nullptr && !operand.data.empty()) {
        operand.view->Scatter(operand.data.data());
      }
    }
    SetComputedShapes(shapes);
  }

 private:
  using Operand = Arguments::Operand;

  bool IsWritten(const Operand& operand) const {
    if (operand.isOutput || served_ == nullptr) return operand.isOutput;
    const auto declared = served_->loaded.Tensors();
    return served_->roles.at(std::find(declared.begin(), declared.end(), operand.declared) - declared.begin()) !=
           "input";
  }

  // Operands that were given the same description share one copy.
  void MakeContiguous(Operand& operand) {
    if (operand.view->IsContiguous() || operand.view->SpannedBytes() == 0) return;
    const auto isSame = [&](const Operand& other) { return other.view == operand.view; };
    Operand& first = *std::find_if(arguments_.Operands().begin(), arguments_.Operands().end(), isSame);
    if (&first == &operand) operand.data = operand.view->Gathered();
    arguments_.TensorOf(operand).Place(first.data.data());
  }

  void SetInitialValue(const Operand& output) {
    const std::vector<double>& values = output.declared->initialValues;
    const gert::Tensor& tensor = arguments_.TensorOf(output);
    if (values.empty() || tensor.GetSize() == 0) return;
    const double value = values[std::min(operator_.Position(arguments_.Call()), values.size() - 1)];
    auto* data = static_cast<char*>(tensor.GetAddr());
    ConvertElements(ge::DT_DOUBLE, &value, tensor.GetDataType(), data, 1);
    for (size_t done = ge::GetSizeByDataType(tensor.GetDataType()); done < tensor.GetSize(); done *= 2) {
      std::copy_n(data, std::min(done, tensor.GetSize() - done), data + done);
    }
  }

  // Returns the words in which the kernel has written the shapes that it computes.
  std::vector<uint64_t> RunKernel(void* workspace) {
    const auto& outputs = operator_.Definition().outputs;
    std::vector<uint64_t> shapes(kShapeWords * std::count_if(outputs.begin(), outputs.end(), [](const auto& output) {
                                   return output.Spec().computedShape;
                                 }));
    Execution execution;
    execution.workspace = workspace;
    execution.computedShapes = {shapes.data(), shapes.size()};
    Options options = DeviceOptions();
    options.chip = chip_;
    options.usersKernel = served_ != nullptr;
    options.autoSync = served_ != nullptr && served_->autoSync;  // The registry's kernels are built without it.
    RunWithTimeout(options, [&](const Options& limited) {
      if (served_ == nullptr) return operator_.Execute(arguments_.Call(), tiling_, limited, execution);
      const Guard guard;
      served_->loaded.Execute(arguments_.Call(), tiling_, limited, kernel_, served_->roles, execution);
    });
    return shapes;
  }

  // The caller reads them with aclGetViewShape.
  void SetComputedShapes(const std::vector<uint64_t>& shapes) {
    const uint64_t* words = shapes.data();
    for (const Operand& operand : arguments_.Operands()) {
      if (!operand.isOutput || !operand.declared->computedShape || words == shapes.data() + shapes.size()) continue;
      gert::Shape shape;
      for (size_t axis = 1; axis <= std::min(words[0] & 0xFFU, uint64_t{kShapeWords - 1}); ++axis) {
        shape.AppendDim(static_cast<int64_t>(words[axis]));
      }
      words += kShapeWords;
      if (operand.view == nullptr) continue;
      gert::Tensor& tensor = operand.view->tensor;
      if (static_cast<uint64_t>(shape.GetShapeSize()) > static_cast<uint64_t>(tensor.GetShapeSize())) {
        throw Refusal(kInvalidArgument, Text("the kernel gave ", operand.declared->name,
                                             " a shape that does not fit into ", Describe(tensor)));
      }
      tensor.MutableStorageShape() = shape;
      operand.view->strides = DenseStrides(shape, ge::GetSizeByDataType(tensor.GetDataType()));
    }
  }

  const Operator& operator_;
  ServedOperator* served_;
  Arguments arguments_;
  Chip chip_;
  bool launches_ = false;
  Tiling tiling_;
  Entry kernel_{};
};

}  // namespace
}  // namespace aclnn

aclnnStatus PrepareAclnn(const char* type, std::initializer_list<AclnnArgument> arguments, uint64_t* workspaceSize,
                         aclOpExecutor** executor) {
  return aclnn::RunFirstPhase(type, workspaceSize, executor, [&] {
    return std::make_shared<aclnn::KernelCall>(Registry::Global().Find(type), nullptr, arguments);
  });
}

aclnnStatus PrepareUsersAclnn(const char* type, std::initializer_list<AclnnArgument> arguments, uint64_t* workspaceSize,
                              aclOpExecutor** executor) {
  return aclnn::RunFirstPhase(type, workspaceSize, executor, [&] {
    aclnn::ServedOperator& served = aclnn::ServedOperator::Find(type);
    return std::make_shared<aclnn::KernelCall>(served.loaded.Get(), &served, arguments);
  });
}

}  // namespace ascend_sim
