// Runs a kernel on the simulated chip.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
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
  kInput,           // initialised, and must not be written
  kOutput,          // starts as garbage, and every byte must be written
  kOptionalOutput,  // starts as garbage, and may stay unwritten
  kWorkspace,       // starts as garbage
  kGeneral,         // initialised, and may be written
};

constexpr bool StartsAsGarbage(Role role) { return role != Role::kInput && role != Role::kGeneral; }

// A piece of global memory. A kernel may touch only the allocations of its launch.
struct Allocation {
  const char* name;
  void* data;
  size_t bytes;
  Role role;
};

// How memory is used. Atomic writes may overlap each other, but no other use.
enum class Use : uint8_t { kRead, kWrite, kAtomic };

// Makes one allocation of those that overlap, so that the checker sees that they are the same memory.
ASCEND_SIM_API void MergeOverlaps(std::vector<Allocation>& memory);

// Says which faults a launch leaves out of its report.
struct IgnoreRule {
  FaultKind kind;
  std::string file;  // The last parts of the file's path. If it is empty, the rule applies to every line.
  uint32_t line;
};

// Reads "kind" or "kind:file:line". Throws std::invalid_argument for other text, and for a kind that is fatal.
ASCEND_SIM_API IgnoreRule ParseIgnoreRule(std::string_view text);

class Fault;
ASCEND_SIM_API bool Matches(const IgnoreRule& rule, const Fault& fault);

class Profiler;
class Mutator;

struct Options {
  Chip chip = Chips().front();
  // Whether to look for races and garbage. Bounds, alignment and parameters are always checked.
  bool check = true;
  bool autoSync = false;  // assume the ordering that the vendor's compiler adds
  // A user's kernel has its stack and its plain pointers checked, and its reports name the callers of each line.
  bool usersKernel = false;
  unsigned threads = 0;  // 0 means as many as the host has
  FastPaths fastPaths;
  Profiler* profiler = nullptr;
  Mutator* mutator = nullptr;
  // Collects what the kernel prints. If it is null, the text goes to the standard output.
  std::string* printed = nullptr;
  std::vector<IgnoreRule> ignore;
  // After the launch, the launching thread calls this with each distinct warning. If it is null, they are printed to
  // the standard error.
  std::function<void(const Fault& warning)> warn;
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
  // An operator's inference and tiling chose its arguments and their sizes. The help in a report depends on this.
  bool isOperator = false;
  // The kernel gets the host's own addresses, as in a program that allocates device memory itself. Otherwise a user's
  // kernel must pass each pointer argument through DevicePointer.
  bool keepsAddresses = false;
  // Whether all blocks start together. An operator's tiling asks for that with SetScheduleMode(1).
  bool batchMode = true;
  bool small = false;  // The launch may be so short that other threads are not worth waking.
  // Whether to fill the unified buffer with a fixed pattern before each block. Then even an unchecked kernel that reads
  // garbage gives the same result on every run. Otherwise, the garbage is what the previous block left.
  bool repeatableGarbage = true;
  // A checked launch calls this, if it is set, with each range of host addresses that the kernel has used, apart from
  // those of inputs. The calls come one at a time.
  std::function<void(uint64_t begin, uint64_t end, Use use)> used;
};

// Whether an argument with this name is the workspace of a kernel that is launched directly, with no operator around
// it.
ASCEND_SIM_API bool IsWorkspaceName(const char* name);

// A mistake of the kernel. what() returns its report, followed by the reports of `others`.
class ASCEND_SIM_API Fault : public std::runtime_error {
 public:
  Fault(FaultKind faultKind, std::string sourceFile, uint32_t sourceLine, const std::string& report)
      : std::runtime_error(report), kind(faultKind), file(std::move(sourceFile)), line(sourceLine) {}

  FaultKind kind;
  std::string file;
  uint32_t line;
  uint64_t count = 1;         // how often it occurred, over all cores
  std::vector<Fault> others;  // the launch's later distinct faults, in order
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
