// Memory that starts on a multiple of 4 GiB, so that the low 32 bits of a pointer into it are an offset.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascend_sim {

class AlignedMapping {
 public:
  // Nothing else is mapped within this distance of the memory, and an access there is a crash.
  static constexpr size_t kMarginBytes = size_t{4} << 20;

  explicit AlignedMapping(size_t bytes);
  AlignedMapping(const AlignedMapping&) = delete;
  AlignedMapping& operator=(const AlignedMapping&) = delete;
  ~AlignedMapping();

  uint8_t* Data() const { return data_; }

 private:
  size_t reserved_;  // with both margins
  uint8_t* data_ = nullptr;
};

}  // namespace ascend_sim
