// Reads and writes single elements as raw bits, and fills memory with garbage.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascend_sim {

// In most types, these bits are a NaN or a very large positive or negative value.
inline constexpr uint64_t kGarbageWord = 0xFFB77F9EFEC9FFA5;

// Fills memory with a pattern that stands for old data on a device. The pattern is the same on every run.
void FillWithGarbage(uint8_t* bytes, size_t count);

inline uint64_t LoadElement(const uint8_t* at, uint32_t bytes) {
  uint64_t bits = 0;
  switch (bytes) {
    case 2:
      __builtin_memcpy(&bits, at, 2);
      return bits;
    case 4:
      __builtin_memcpy(&bits, at, 4);
      return bits;
    case 8:
      __builtin_memcpy(&bits, at, 8);
      return bits;
    default:
      return *at;
  }
}

inline void StoreElement(uint8_t* at, uint64_t bits, uint32_t bytes) {
  if (bytes == 4) {
    __builtin_memcpy(at, &bits, 4);
  } else {
    __builtin_memcpy(at, &bits, bytes);
  }
}

}  // namespace ascend_sim
