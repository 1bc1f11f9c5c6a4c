#include "cann/acl/heap.h"

#include <sys/mman.h>

#include "cann/acl/status.h"
#include "cann/op_runtime/huge_pages.h"
#include "state/report.h"

namespace ascend_sim {
namespace {

// Each block is followed by one byte that belongs to no block. So a pointer just past a block is never mistaken for a
// pointer into the next.
size_t Mapped(size_t bytes) { return bytes + 1; }

}  // namespace

void* Heap::Allocate(size_t bytes) {
  void* address = mmap(nullptr, Mapped(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) return nullptr;
  PreferHugePages(address, bytes);
  const std::scoped_lock lock(mutex_);
  blocks_[reinterpret_cast<uintptr_t>(address)].bytes = bytes;
  return address;
}

bool Heap::Free(void* address) {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.extract(reinterpret_cast<uintptr_t>(address));
  return !block.empty() && munmap(address, Mapped(block.mapped().bytes)) == 0;
}

Heap::Blocks::iterator Heap::Holding(const void* address) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  auto block = blocks_.upper_bound(at);
  if (block == blocks_.begin()) return blocks_.end();
  --block;
  return at - block->first < block->second.bytes ? block : blocks_.end();
}

std::optional<size_t> Heap::BytesLeft(const void* address) {
  const std::scoped_lock lock(mutex_);
  const auto block = Holding(address);
  if (block == blocks_.end()) return std::nullopt;
  return block->first + block->second.bytes - reinterpret_cast<uintptr_t>(address);
}

std::vector<Allocation> Heap::All() {
  const std::scoped_lock lock(mutex_);
  std::vector<Allocation> all;
  all.reserve(blocks_.size());
  for (const auto& [address, block] : blocks_) {
    all.push_back({"device memory", reinterpret_cast<void*>(address), block.bytes,
                   block.written ? Role::kGeneral : Role::kWorkspace});
  }
  return all;
}

void Heap::NoteWritten(const void* address) {
  const std::scoped_lock lock(mutex_);
  if (const auto block = Holding(address); block != blocks_.end()) block->second.written = true;
}

void Heap::NoteTask(const void* address, Use use, const Task& task) {
  const std::scoped_lock lock(mutex_);
  const auto block = Holding(address);
  if (block == blocks_.end()) return;
  block->second.lastUser = task;
  if (use == Use::kWrite) block->second.lastWriter = task;
}

void Heap::NoteHost(const void* address, Use use, const char* call) {
  const std::scoped_lock lock(mutex_);
  const auto block = Holding(address);
  if (block == blocks_.end()) return;
  const Task& task = use == Use::kRead ? block->second.lastWriter : block->second.lastUser;
  if (!task.MayBeRunning()) return;
  Warn(Text(call, " does not wait for ", task.name, ", which on a device may still be ",
            use == Use::kRead ? "writing" : "using", " that allocation; call aclrtSynchronizeStream first"));
}

Heap& DeviceHeap() {
  static Heap heap;
  return heap;
}

Heap& HostHeap() {
  static Heap heap;
  return heap;
}

}  // namespace ascend_sim
