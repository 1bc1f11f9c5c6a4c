// Launches from a C++ program: <<<>>>, and the ICPU_RUN_KF of CANN's CPU tests.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <sstream>

#include "ascend_sim/chevrons.h"
#include "ascend_sim/device.h"
#include "ascend_sim/guard.h"
#include "cann/acl/device.h"
#include "cann/acl/heap.h"
#include "cann/acl/protection.h"
#include "cann/acl/status.h"
#include "cann/acl/stream_races.h"
#include "state/report.h"

namespace ascend_sim {
namespace {

thread_local uint64_t tilingKey = 0;

// Splits the arguments' source text at its commas. The result is empty if an argument itself contains a comma.
std::vector<std::string> ArgumentNames(const HostLaunch& host) {
  std::vector<std::string> names;
  std::istringstream list(host.arguments);
  for (std::string name; std::getline(list >> std::ws, name, ',');) names.push_back(name);
  if (names.size() != host.pointers.size()) names.clear();
  return names;
}

// The kernel may access all device memory, because an argument may hold pointers to other allocations. An allocation
// that is passed directly gets its argument's name.
void AddMemory(const HostLaunch& host, const std::vector<std::string>& names, Launch& launch) {
  launch.memory = DeviceHeap().All();
  for (size_t i = 0; i < names.size(); ++i) {
    const auto address = reinterpret_cast<uintptr_t>(host.pointers.begin()[i]);
    const char* name = names[i].c_str();
    const auto holder = std::find_if(launch.memory.begin(), launch.memory.end(), [&](const Allocation& allocation) {
      return address - reinterpret_cast<uintptr_t>(allocation.data) < allocation.bytes;
    });
    if (holder == launch.memory.end()) continue;  // It is a fault if the kernel uses this pointer.
    holder->name = name;
    if (IsWorkspaceName(name)) launch.workspace = reinterpret_cast<void*>(address);
  }
}

// Returns the memory that the kernel has used, if it is checked.
std::vector<UsedBytes> RunKernel(const HostLaunch& host) {
  Launch launch;
  launch.name = host.kernel;
  launch.blockDim = host.blocks;
  launch.tilingKey = tilingKey;
  launch.keepsAddresses = true;
  launch.kernel = [&host] {
    Guard::PrepareThread();
    host.run(host.closure);
  };
  std::vector<UsedBytes> uses;
  launch.used = [&](uint64_t begin, uint64_t end, Use use) { uses.push_back({{begin, end}, use}); };
  const std::vector<std::string> names = ArgumentNames(host);
  AddMemory(host, names, launch);
  const Reachable reachable;
  Options options = DeviceOptions();
  options.usersKernel = true;
  const Guard guard;
  RunWithTimeout(options, [&](const Options& limited) { Run(launch, limited); });
  // The kernel may have written any of them.
  for (const Allocation& allocation : launch.memory) DeviceHeap().NoteWritten(allocation.data);
  return uses;
}

}  // namespace

void RunFromHost(const HostLaunch& host) { RunKernel(host); }

void LaunchFromHost(const HostLaunch& host) {
  try {
    const auto task = Enqueue(host.stream, Text("the launch of ", host.kernel), {host.site});
    return NoteUses(RunKernel(host), task);
  } catch (const Fault& fault) {
    std::fflush(nullptr);
    std::fprintf(stderr, "%s\n  launched at %s:%u\n", fault.what(), host.site.file, host.site.line);
  } catch (const std::exception& error) {
    std::fflush(nullptr);
    std::fprintf(stderr, "%s:%u: error: %s\n", host.site.file, host.site.line, error.what());
  }
  std::_Exit(1);
}

void UseTilingKey(uint64_t key) { tilingKey = key; }

// CANN's tests fill this memory themselves, so it counts as initialised.
void* AllocateGlobal(size_t bytes) {
  void* memory = DeviceHeap().Allocate(bytes, true, ASCEND_SIM_CALLER);
  if (memory == nullptr) throw std::bad_alloc();
  DeviceHeap().NoteWritten(memory);
  return memory;
}

void FreeGlobal(void* memory) {
  if (memory != nullptr && !DeviceHeap().Free(memory)) {
    throw std::invalid_argument("GmFree: the address is not from GmAlloc, or was freed before");
  }
}

// For `ascend-reduce exec`, which must not link to this library.
extern "C" ASCEND_SIM_API void AscendSimConfigure(const Options* options, int faultDescriptor) {
  DeviceOptions() = *options;
  WatchProgram(faultDescriptor);
  InstallProtection();
}

}  // namespace ascend_sim
