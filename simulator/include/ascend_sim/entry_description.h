// A library that `ar.sim.build` has built describes its kernel with these types.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ascend_sim {

// One parameter of a kernel's entry function. For a pointer, `kind` and `bytes` describe what it points to.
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
