// `ascend-reduce exec` builds this into each program. The runtime notices a mistaken access by host code through page
// protection. But a system call does not raise a signal for a protected page; it only fails. So these functions replace
// the libraries' own inside the program, and tell the runtime first.
#pragma once

#include <sys/types.h>

#include "ascend_sim/host_files.h"

#define ASCEND_SIM_SPELLED(prefix) #prefix
#define ASCEND_SIM_SYMBOL(prefix, name) ASCEND_SIM_SPELLED(prefix) name

// Each has a parameter `data`. They are weak, so a program may define its own function of the same name.
#define ASCEND_SIM_FILE_ACCESS(Name, symbol, writesMemory, bytes, parameters, arguments)                     \
  __attribute__((weak, visibility("hidden"))) size_t Name parameters __asm__(                                \
      ASCEND_SIM_SYMBOL(__USER_LABEL_PREFIX__, symbol));                                                     \
  size_t Name parameters {                                                                                   \
    return reinterpret_cast<decltype(&Name)>(BeforeFileAccess(symbol, data, bytes, writesMemory)) arguments; \
  }
#define ASCEND_SIM_READ_AND_WRITE(Name, reader, writer, ...)    \
  ASCEND_SIM_FILE_ACCESS(Read##Name, reader, true, __VA_ARGS__) \
  ASCEND_SIM_FILE_ACCESS(Write##Name, writer, false, __VA_ARGS__)

namespace ascend_sim {

ASCEND_SIM_READ_AND_WRITE(Descriptor, "read", "write", size, (int file, void* data, size_t size), (file, data, size))
ASCEND_SIM_READ_AND_WRITE(AtOffset, "pread", "pwrite", size, (int file, void* data, size_t size, off_t at),
                          (file, data, size, at))
ASCEND_SIM_READ_AND_WRITE(File, "fread", "fwrite", (size * count), (void* data, size_t size, size_t count, void* file),
                          (data, size, count, file))
// These two are std::istream::read and std::ostream::write in GNU's library.
ASCEND_SIM_READ_AND_WRITE(Stream, "_ZNSi4readEPcl", "_ZNSo5writeEPKcl", size, (void* stream, void* data, size_t size),
                          (stream, data, size))

}  // namespace ascend_sim
