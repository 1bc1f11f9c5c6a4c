// Runs a kernel on the simulated chip.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ascend_sim/basics.h"
#include "ascend_sim/fast_paths.h"

namespace ascend_sim {

struct Chip {
  const char* name;
  uint32_t cores;
  uint32_t ubBytes;
  double gigahertz;
  uint64_t l2Bytes;
};

// Returns every chip that can be simulated. The first is the default.
ASCEND_SIM_API const std::vector<Chip>& Chips();
// Throws std::invalid_argument, naming the known chips, if there is none of that name.
ASCEND_SIM_API const Chip& FindChip(std::string_view name);

enum class Role : uint8_t {
  kInput,      // initialised, and must not be written
  kOutput,     // starts as garbage, and every byte must be written
  kWorkspace,  // starts as garbage
  kGeneral,    // initialised, and may be written
};

// A piece of global memory. A kernel may touch only the allocations of its launch.
struct Allocation {
  const char* name;
  void* data;
  size_t bytes;
  Role role;
};

class Profiler;
class Mutator;

struct Options {
  Chip chip = Chips().front();
  // Whether to look for races and garbage. Bounds, alignment and parameters are always checked.
  bool check = true;
  bool autoSync = false;  // assume the ordering that the vendor's compiler adds
  unsigned threads = 0;   // 0 means as many as the host has
  FastPaths fastPaths;
  Profiler* profiler = nullptr;
  Mutator* mutator = nullptr;
  // Collects what the kernel prints. If it is null, the text goes to the standard output.
  std::string* printed = nullptr;
  // The launching thread calls this a few times a second. If it returns true, the launch throws Interrupted.
  std::function<bool()> interrupted;
};

struct Launch {
  const char* name = "kernel";
  std::function<void()> kernel;  // run once for each block
  uint32_t blockDim = 1;
  std::vector<Allocation> memory;
  uint64_t tilingKey = 0;
  void* workspace = nullptr;  // what GetUserWorkspace returns
  bool small = false;         // The launch may be so short that other threads are not worth waking.
  // Whether to fill the unified buffer with a fixed pattern before each block. Then even an unchecked kernel that reads
  // garbage gives the same result on every run. Otherwise, the garbage is what the previous block left.
  bool repeatableGarbage = true;
};

// Whether an argument with this name is the workspace of a kernel that is launched directly, with no operator around
// it.
ASCEND_SIM_API bool IsWorkspaceName(const char* name);

// A mistake of the kernel. what() returns the whole report.
class ASCEND_SIM_API Fault : public std::runtime_error {
 public:
  Fault(FaultKind faultKind, Site site, const std::string& report)
      : std::runtime_error(report), kind(faultKind), file(site.file), line(site.line) {}

  FaultKind kind;
  std::string file;
  uint32_t line;
};

class ASCEND_SIM_API Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("the launch was interrupted") {}
};

// Returns when every block has ended. Throws Fault or Interrupted. Any number of threads may call it at once.
ASCEND_SIM_API void Run(const Launch& launch, const Options& options);

// Returns the host's instruction sets that the executor can use on this machine, best first.
ASCEND_SIM_API std::vector<std::string> InstructionSets();
// Chooses one of them for the whole process. Throws std::invalid_argument for any other name.
ASCEND_SIM_API void UseInstructionSet(std::string_view name);

}  // namespace ascend_sim
