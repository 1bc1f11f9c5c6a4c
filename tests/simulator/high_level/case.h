// One call of the high-level API, as the tests describe it to the kernel and to the host's tiling calls.
#pragma once

#include <cstdint>

// In the unified buffer, each row is padded to whole blocks with garbage.
struct Matrix {
  uint32_t rows;
  uint32_t rowBytes;
};

struct Case {
  bool Is(const char* other) const { return __builtin_strcmp(name, other) == 0; }

  char name[32];
  Matrix inputs[3];
  Matrix outputs[3];
  uint32_t rows;  // the shape of the call, without padding
  uint32_t width;
  uint32_t typeBytes;
  int32_t k;
  float scalar;
  uint32_t inPlace;
  uint32_t scratchBytes;
  uint32_t tiling[37];
};
