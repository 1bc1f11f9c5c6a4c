#include "support/raw_bytes.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace ascend_sim {

void FillWithGarbage(uint8_t* bytes, size_t count) {
  static const auto kPage = [] {
    std::array<uint64_t, 512> page{};
    for (size_t i = 0; i < page.size(); ++i) page[i] = kGarbageWord ^ (i * 0x8001000380050007 & 0x800F800F800F800F);
    return page;
  }();
  for (size_t done = 0; done < count; done += sizeof(kPage)) {
    std::memcpy(bytes + done, kPage.data(), std::min(sizeof(kPage), count - done));
  }
}

}  // namespace ascend_sim
