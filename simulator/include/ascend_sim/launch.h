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

// Every chip that can be simulated; the default comes first.
ASCEND_SIM_API const std::vector<Chip>& Chips();
// Throws std::invalid_argument, naming the known chips, if there is none of that name.
ASCEND_SIM_API const Chip& FindChip(std::string_view name);

enum class Role : uint8_t {
  kInput,      // initialised, and must not be written
  kOutput,     // starts as garbage, and every byte must be written
  kWorkspace,  // starts as garbage
  kGeneral,    // initialised, and may be written
};

// A piece of global memory. A kernel may touch nothing else.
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
  bool check = true;      // races and garbage; bounds, alignment and parameters are always checked
  bool autoSync = false;  // assume the ordering that the vendor's compiler adds
  unsigned threads = 0;   // 0 for as many as the host has
  FastPaths fastPaths;
  Profiler* profiler = nullptr;
  Mutator* mutator = nullptr;
  std::string* printed = nullptr;  // collects what the kernel prints; if null, that goes to the standard output
  // Asked on the calling thread a few times a second. If it answers true, the launch throws Interrupted.
  std::function<bool()> interrupted;
};

struct Launch {
  const char* name = "kernel";
  std::function<void()> kernel;  // run once for each block
  uint32_t blockDim = 1;
  std::vector<Allocation> memory;
  uint64_t tilingKey = 0;
  void* workspace = nullptr;  // what GetUserWorkspace gives
  bool small = false;         // perhaps too little work to be worth waking other threads
  // Refill the unified buffer with one pattern for each block, so that even a kernel that reads garbage unchecked
  // gives the same result on every run. Otherwise the garbage is what the last block left.
  bool repeatableGarbage = true;
};

// Whether an argument with this name is the workspace of a kernel that is launched directly, with no operator around
// it.
ASCEND_SIM_API bool IsWorkspaceName(const char* name);

// What the kernel did wrong. what() is the whole report.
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

// The host instruction sets that the executor was built for and this machine can run, best first.
ASCEND_SIM_API std::vector<std::string> InstructionSets();
// Chooses one of them for the whole process. Throws std::invalid_argument for any other name.
ASCEND_SIM_API void UseInstructionSet(std::string_view name);

}  // namespace ascend_sim
