// The blocks that the runtime has handed out, and the tasks that use them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "ascend_sim/launch.h"
#include "cann/acl/streams.h"

namespace ascend_sim {

enum class Use : uint8_t { kRead, kWrite };

// Safe from any thread. An address may point anywhere into its block; the notes ignore one that is in none.
class Heap {
 public:
  // Null if the host has no such memory. The block holds zeros, as fresh pages do on a device and as the vendor's
  // samples expect. Nothing promises that, so to the checker it is garbage until a write is noted.
  void* Allocate(size_t bytes);
  // False if no block starts at `address`.
  bool Free(void* address);
  // From `address` to the end of its block.
  std::optional<size_t> BytesLeft(const void* address);
  std::vector<Allocation> All();

  void NoteWritten(const void* address);
  void NoteTask(const void* address, Use use, const Task& task);
  // Warns if a task that the host has not waited for may still be in the way of the function `call`.
  void NoteHost(const void* address, Use use, const char* call);

 private:
  struct Block {
    size_t bytes = 0;
    bool written = false;
    Task lastUser;
    Task lastWriter;
  };
  using Blocks = std::map<uintptr_t, Block>;

  Blocks::iterator Holding(const void* address);

  std::mutex mutex_;
  Blocks blocks_;
};

Heap& DeviceHeap();
Heap& HostHeap();

}  // namespace ascend_sim
