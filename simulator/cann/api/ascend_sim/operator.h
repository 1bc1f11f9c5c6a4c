// The simulator's replacement for CANN's operator runtime. It finds a registered operator, and runs its inference, its
// tiling and its kernel. A graph needs all three steps. An aclnn call is given its outputs, so it skips inference.
#pragma once

#include <list>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ascend_sim/kernel_registry.h"
#include "ascend_sim/launch.h"
#include "register/op_def.h"

namespace ascend_sim {

// A registered callback has returned a failure, or has not set a result that it must set.
class ASCEND_SIM_API CallbackFailed : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// The operator is not registered for the types of the call.
class ASCEND_SIM_API UnsupportedTypes : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

// Returns NumPy's name for the type, such as "float16".
ASCEND_SIM_API std::string Name(ge::DataType type);

// Returns the description of a chip that a tiling function gets.
ASCEND_SIM_API fe::PlatFormInfos PlatformOf(const Chip& chip);

struct Callbacks;

// Completes a user's definition for a family of chips, such as "ascend910b". It adds the callbacks that were registered
// elsewhere, applies the family's config, and lists every combination of types and formats. `formats` names the
// formats of some tensors, such as "NCHW" for "x". Throws std::invalid_argument.
ASCEND_SIM_API ops::OpDef Complete(ops::OpDef definition, const Callbacks& callbacks, const std::string& family,
                                   const std::map<std::string, std::string>& formats);

// CANN neither tiles nor launches a call whose outputs are all empty.
ASCEND_SIM_API bool HasNothingToDo(const OperatorCall& call);

struct Execution {
  // This points to Tiling::workspaceBytes bytes. If it is null, the kernel's part is allocated for the launch. The
  // system's part is never touched.
  void* workspace = nullptr;
  bool repeatableGarbage = true;       // see Launch
  const KernelCopy* kernel = nullptr;  // to run instead of the registered one
  // A role for each declared input, and then for each output. If they are given, the tensors may overlap. Otherwise the
  // inputs are kInput and the outputs kOutput.
  Span<const Role> roles = {};
  // If an output's shape depends on the values, the kernel writes it here, through one more argument after the outputs.
  Span<uint64_t> computedShapes = {};
};

// Any number of threads may use one at once. Each step throws std::invalid_argument for a call that does not have the
// declared number of inputs, outputs and attributes.
class ASCEND_SIM_API Operator {
 public:
  explicit Operator(const ops::OpDef& definition);

  const ops::OpDef::Fields& Definition() const { return definition_; }
  // The name of the kernel's function.
  const std::string& Entry() const { return entry_; }

  // Returns the first registered combination of types that fits the call. It has a type for each declared input, and
  // then for each output. A tensor that is absent, or has no type yet, fits any type. Throws UnsupportedTypes.
  const std::vector<ge::DataType>& Types(const OperatorCall& call) const { return Match(call).types; }
  // Returns the position of that combination in the definition's lists.
  size_t Position(const OperatorCall& call) const { return &Match(call) - combinations_.data(); }

  // Sets the outputs' types and shapes. Throws CallbackFailed.
  void Infer(const OperatorCall& call) const;
  // Sets the outputs' shapes in both calls; see gert::InferShapeRangeContext. Throws CallbackFailed.
  void InferRanges(const OperatorCall& min, const OperatorCall& max) const;
  // Throws UnsupportedTypes or CallbackFailed.
  Tiling Tile(const OperatorCall& call, const Chip& chip) const;
  // Launches the kernel. The tensors must have addresses. It throws what Run throws, or std::bad_alloc if the workspace
  // cannot be allocated.
  void Execute(const OperatorCall& call, const Tiling& tiling, const Options& options,
               const Execution& execution = {}) const;

 private:
  friend class Registry;

  struct Combination {
    std::vector<ge::DataType> types;  // inputs, then outputs
    std::string name;                 // for reports: "reduce_max<float16>"
    const KernelCopy* kernel = nullptr;
  };

  void CheckCounts(const OperatorCall& call) const;
  const Combination& Match(const OperatorCall& call) const;
  // Uses this compiled kernel for each combination of types that it was compiled for.
  void AddKernel(const KernelCopy& copy);

  ops::OpDef::Fields definition_;
  std::vector<ops::OpParamDef::Fields> parameters_;  // inputs, then outputs
  std::string entry_;
  std::vector<Combination> combinations_;
};

// Holds everything that OP_ADD, REG_OP and RegisterKernel have registered, in any order. It changes only while a
// library is being loaded.
class ASCEND_SIM_API Registry {
 public:
  Registry() = default;
  Registry(const Registry&) = delete;
  Registry& operator=(const Registry&) = delete;

  static Registry& Global();

  void Add(const ops::OpDef& definition);
  void Add(KernelCopy copy);
  void Add(const Prototype& prototype) { prototypes_.push_back(prototype); }

  const std::list<Prototype>& Prototypes() const { return prototypes_; }
  // Throws std::invalid_argument, naming the known operators, if there is none of that type.
  const Operator& Find(std::string_view type) const;

 private:
  std::list<Operator> operators_;
  std::list<KernelCopy> kernels_;
  std::list<Prototype> prototypes_;
};

}  // namespace ascend_sim
