// What the host tells the kernel.
#pragma once

#include <cstdint>

struct ReluTiling {
  uint64_t length;
  uint64_t lengthPerCore;
  uint32_t tileLength;
};
