#include "support/aligned_mapping.h"

#include <sys/mman.h>

#include <new>

namespace ascend_sim {
namespace {

constexpr uintptr_t kAlignment = uintptr_t{1} << 32;

}  // namespace

// Reserving 4 GiB and trimming it would fail in a process whose address space is limited. So this asks for one aligned
// address after another, below the one that the system suggests.
AlignedMapping::AlignedMapping(size_t bytes) : reserved_(bytes + (2 * kMarginBytes)) {
  for (uintptr_t wanted = 0; data_ == nullptr;) {
    void* const got = mmap(reinterpret_cast<void*>(wanted), reserved_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (got == MAP_FAILED) throw std::bad_alloc();
    const uintptr_t data = reinterpret_cast<uintptr_t>(got) + kMarginBytes;
    if (data % kAlignment == 0) {
      data_ = reinterpret_cast<uint8_t*>(data);
      continue;
    }
    munmap(got, reserved_);
    const uintptr_t above = wanted == 0 ? data : wanted;
    if (above < kAlignment) throw std::bad_alloc();
    wanted = (above / kAlignment * kAlignment) - kMarginBytes;
  }
  mprotect(data_, bytes, PROT_READ | PROT_WRITE);
}

AlignedMapping::~AlignedMapping() { munmap(data_ - kMarginBytes, reserved_); }

}  // namespace ascend_sim
