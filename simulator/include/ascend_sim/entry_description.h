// What a library built by `ar.sim.build` says about its kernel.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascend_sim {

// One parameter of an entry; for a pointer, what it points to.
struct Parameter {
  bool isPointer;
  char kind;  // as NumPy's dtype.kind, with 'E' for bfloat16 and 'V' for a struct
  uint32_t bytes;
};

struct Entry {
  const Parameter* parameters;
  size_t count;
  void (*call)(const void* const* values);         // takes the address of each argument
  void (*callOperator)(uint8_t* const* pointers);  // for an entry whose parameters are all pointers
};

}  // namespace ascend_sim
