// What every planner takes and gives. A planner is a pure function of a problem and a chip.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace ascend_reduce {

// The part of a chip that a plan must fit.
struct Chip {
  uint32_t cores;
  uint32_t ubBytes;  // This is what the platform reports, before anything is set aside for the vendor's library.
};

// How a kernel is started.
struct LaunchPlan {
  // The names of the passes in their order, joined by "+", such as "rows+merge". docs/strategies.md lists them.
  std::string strategy;
  uint32_t blockDim;
  uint32_t ubBytes;         // The kernel allocates this much on each core.
  uint64_t workspaceBytes;  // This does not include the system's part of the workspace.
  uint64_t tilingKey;
  bool syncsCores;  // The kernel calls SyncAll, so all its blocks must be resident at once.
};

template <class Tiling>
struct Plan {
  LaunchPlan launch;
  Tiling tiling;
};

// A strategy that a test wants instead of the planner's own choice. A planner asks it at each decision. If the strategy
// cannot serve the problem, the plan has another name, and must not be run.
class ForcedStrategy {
 public:
  ForcedStrategy() = default;
  explicit ForcedStrategy(std::string name) : name_(std::move(name)) {}

  bool IsSet() const { return !name_.empty(); }
  const std::string& Name() const { return name_; }

  // Whether to use, or to consider, the pass of this name. `preferred` is the planner's own answer.
  bool Wants(const char* pass, bool preferred = true) const {
    return IsSet() ? ("+" + name_ + "+").find("+" + std::string(pass) + "+") != std::string::npos : preferred;
  }

  // Whether a plan may have, or may lack, the pass of this name.
  bool Allows(const char* pass, bool hasIt) const { return Wants(pass, hasIt) == hasIt; }

 private:
  std::string name_;
};

// One member of a tiling struct, for people and tests.
struct Field {
  std::string name;             // The names of nested structs come first, as in "main_pass.buffers.input".
  std::vector<int64_t> values;  // A member that is not an array has one.
  const char* meaning;
};

// A plan in words. It is made only on request, so that a launch does not pay for it.
struct Description {
  std::vector<std::string> steps;  // Each is one sentence about what the kernel will do.
  std::vector<Field> fields;
};

// For a description: "1 row", "2 rows".
inline std::string Count(uint64_t count, const char* noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

}  // namespace ascend_reduce
