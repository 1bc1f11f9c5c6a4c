#include "cann/acl/heap.h"

#include <sys/mman.h>
#include <unistd.h>

#include "cann/op_runtime/huge_pages.h"
#include "support/text.h"

namespace ascend_sim {
namespace {

size_t PageBytes() {
  static const auto kBytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return kBytes;
}

// Each block is followed by a page that belongs to no block. So a pointer that strays a little from one block is never
// mistaken for a pointer into the next.
size_t Mapped(size_t bytes) { return bytes + PageBytes(); }

}  // namespace

Bytes Bytes::WholePages() const { return {begin & -PageBytes(), (end + PageBytes() - 1) & -PageBytes()}; }

void* Heap::Allocate(size_t bytes, bool forHost, const HostSite& site) {
  if (Mapped(bytes) < bytes) return nullptr;
  void* address = mmap(nullptr, Mapped(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) return nullptr;
  PreferHugePages(address, bytes);
  const std::scoped_lock lock(mutex_);
  blocks_.insert({reinterpret_cast<uintptr_t>(address), {Bytes::At(address, bytes), site, forHost}});
  return address;
}

bool Heap::Free(void* address) {
  const std::scoped_lock lock(mutex_);
  const auto block = blocks_.extract(reinterpret_cast<uintptr_t>(address));
  return !block.empty() && munmap(address, Mapped(block.mapped().bytes.Size())) == 0;
}

Block* Heap::Holding(uintptr_t address) {
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) return nullptr;
  Block& block = std::prev(next)->second;
  return address < block.bytes.WholePages().end ? &block : nullptr;
}

std::optional<Block> Heap::Find(uintptr_t address) {
  const std::scoped_lock lock(mutex_);
  const Block* block = Holding(address);
  return block == nullptr ? std::nullopt : std::optional(*block);
}

std::optional<size_t> Heap::BytesLeft(const void* address) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  const std::optional<Block> block = Find(at);
  if (!block || at >= block->bytes.end) return std::nullopt;
  return block->bytes.end - at;
}

std::vector<Allocation> Heap::All() {
  const std::scoped_lock lock(mutex_);
  std::vector<Allocation> all;
  all.reserve(blocks_.size());
  for (const auto& [address, block] : blocks_)
    all.push_back(
        {"device memory", block.bytes.Data(), block.bytes.Size(), block.written ? Role::kGeneral : Role::kWorkspace});
  return all;
}

void Heap::NoteWritten(const void* address) {
  const std::scoped_lock lock(mutex_);
  if (Block* block = Holding(reinterpret_cast<uintptr_t>(address))) block->written = true;
}

// The heaps are never destroyed, because a program's static destructors may still free memory.
Heap& DeviceHeap() {
  static Heap& heap = *new Heap;
  return heap;
}

Heap& HostHeap() {
  static Heap& heap = *new Heap;
  return heap;
}

std::optional<Block> BlockAt(uintptr_t address) {
  const std::optional<Block> onDevice = DeviceHeap().Find(address);
  return onDevice ? onDevice : HostHeap().Find(address);
}

std::string Describe(Bytes bytes) {
  const std::optional<Block> block = BlockAt(bytes.begin);
  if (!block) return {};
  return Text(DeviceHeap().Find(bytes.begin) ? "device" : "host", " memory allocated", block->allocated.At(),
              ", bytes [", bytes.begin - block->bytes.begin, ", ", bytes.end - block->bytes.begin, ") of ",
              block->bytes.Size());
}

}  // namespace ascend_sim
