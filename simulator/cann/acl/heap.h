// The blocks of memory that the runtime has handed out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "ascend_sim/launch.h"
#include "cann/acl/mistakes.h"

namespace ascend_sim {

// The addresses from `begin` up to, but not including, `end`.
struct Bytes {
  static Bytes At(const void* address, size_t count) {
    return {reinterpret_cast<uintptr_t>(address), reinterpret_cast<uintptr_t>(address) + count};
  }

  void* Data() const { return reinterpret_cast<void*>(begin); }  // NOLINT(performance-no-int-to-ptr)
  size_t Size() const { return end - begin; }
  Bytes WholePages() const;

  uintptr_t begin;
  uintptr_t end;
};

struct Block {
  Bytes bytes;
  HostSite allocated;
  bool forHost;  // whether host code may use it
  bool written = false;
};

// Any thread may use it.
class Heap {
 public:
  // Returns null if the host does not have enough memory. The block holds zeros, as new pages do on a device and as the
  // vendor's samples expect. The documents do not promise that, so the checker treats it as garbage until it is
  // written.
  void* Allocate(size_t bytes, bool forHost, const HostSite& site);
  // Returns false if no block starts at `address`.
  bool Free(void* address);
  // Returns the block that `address` is in, or in whose last page it is.
  std::optional<Block> Find(uintptr_t address);
  // Returns the number of bytes from `address` to the end of its block.
  std::optional<size_t> BytesLeft(const void* address);
  std::vector<Allocation> All();

  // It ignores an address that is in no block.
  void NoteWritten(const void* address);

 private:
  Block* Holding(uintptr_t address);

  std::mutex mutex_;
  std::map<uintptr_t, Block> blocks_;
};

Heap& DeviceHeap();
// The memory from aclrtMallocHost, which is pinned.
Heap& HostHeap();

// Looks in both heaps.
std::optional<Block> BlockAt(uintptr_t address);
// Describes bytes for a report, by the block in which they start.
std::string Describe(Bytes bytes);

}  // namespace ascend_sim
