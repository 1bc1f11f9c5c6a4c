// The bounds-checked functions that tiling code uses.
#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstring>

#define EOK 0

using errno_t = int;

inline int memset_s(void* to, size_t capacity, int value, size_t bytes) {
  if (to == nullptr || bytes > capacity) return ERANGE;
  std::memset(to, value, bytes);
  return EOK;
}

inline int memcpy_s(void* to, size_t capacity, const void* from, size_t bytes) {
  if (to == nullptr || from == nullptr || bytes > capacity) return ERANGE;
  std::memmove(to, from, bytes);
  return EOK;
}

inline int memmove_s(void* to, size_t capacity, const void* from, size_t bytes) {
  return memcpy_s(to, capacity, from, bytes);
}

inline int strcpy_s(char* to, size_t capacity, const char* from) {
  return memcpy_s(to, capacity, from, std::strlen(from) + 1);
}

inline int strcat_s(char* to, size_t capacity, const char* from) {
  const size_t used = strnlen(to, capacity);
  return strcpy_s(to + used, capacity - used, from);
}

// These two return the length of the text, or -1 if it does not fit.
template <class... Values>
int snprintf_s(char* to, size_t capacity, size_t limit, const char* format, Values... values) {
  const size_t room = limit < capacity ? limit + 1 : capacity;
  const int length = std::snprintf(to, room, format, values...);
  return static_cast<size_t>(length) < room ? length : -1;
}

template <class... Values>
int sprintf_s(char* to, size_t capacity, const char* format, Values... values) {
  return snprintf_s(to, capacity, capacity, format, values...);
}
