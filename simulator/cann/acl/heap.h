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

// Any thread may use it. An address may point anywhere inside its block. The Note functions ignore an address that is
// in no block.
class Heap {
 public:
  // Returns null if the host does not have enough memory. The block holds zeros, as new pages do on a device and as the
  // vendor's samples expect. The documents do not promise that, so the checker treats it as garbage until it is
  // written.
  void* Allocate(size_t bytes);
  // Returns false if no block starts at `address`.
  bool Free(void* address);
  // Returns the number of bytes from `address` to the end of its block.
  std::optional<size_t> BytesLeft(const void* address);
  std::vector<Allocation> All();

  void NoteWritten(const void* address);
  void NoteTask(const void* address, Use use, const Task& task);
  // Warns if the function `call` may conflict with a task that the host has not waited for.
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
