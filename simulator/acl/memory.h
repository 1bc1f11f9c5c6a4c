// The blocks that the runtime has handed out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "ascend_sim/launch.h"

namespace ascend_sim {

// Safe from any thread.
class Heap {
 public:
  // Null if the host has no such memory. The block holds zeros, as fresh pages do on a device and as the vendor's
  // samples expect. Nothing promises that, so to the checker it is garbage until it is marked as written.
  void* Allocate(size_t bytes);
  // False if no block starts at `address`.
  bool Free(void* address);
  std::optional<Allocation> Find(const void* address);
  std::vector<Allocation> All();
  // The block that holds `address` no longer counts as garbage.
  void MarkWritten(const void* address);

 private:
  struct Block {
    size_t bytes;
    bool written;
  };
  using Blocks = std::map<uintptr_t, Block>;

  Blocks::iterator Holding(const void* address);
  static Allocation Describe(const Blocks::value_type& entry);

  std::mutex mutex_;
  Blocks blocks_;
};

Heap& DeviceHeap();

// ACL_SUCCESS if this thread has chosen a device; otherwise the error of the function `call`.
int RequireContext(const char* call);

}  // namespace ascend_sim
