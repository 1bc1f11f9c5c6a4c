#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace ascend_sim {

// The first access to each page of new memory causes a page fault. For a large block, those faults take longer than the
// launch that fills it.
inline void PreferHugePages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePageBytes = size_t{2} << 20;
  const size_t skipped = -reinterpret_cast<uintptr_t>(data) % kHugePageBytes;
  if (bytes >= skipped + kHugePageBytes) madvise(static_cast<char*>(data) + skipped, bytes - skipped, MADV_HUGEPAGE);
#endif
}

}  // namespace ascend_sim
