// The two bounds-checked functions that tiling code uses.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstring>

#define EOK 0

inline int memset_s(void* to, size_t capacity, int value, size_t bytes) {
  if (to == nullptr || bytes > capacity) return ERANGE;
  std::memset(to, value, bytes);
  return EOK;
}

inline int memcpy_s(void* to, size_t capacity, const void* from, size_t bytes) {
  if (to == nullptr || from == nullptr || bytes > capacity) return ERANGE;
  std::memcpy(to, from, bytes);
  return EOK;
}
