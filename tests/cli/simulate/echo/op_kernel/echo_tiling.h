#pragma once

#include <cstdint>

struct EchoTiling {
  float seen[32];  // what the tiling function was given
  uint32_t count;
  uint32_t stateSize;
};
