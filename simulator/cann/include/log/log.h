// The logging and checking macros of operators' host code. What OP_LOGE says becomes part of the error that a refused
// call raises; the other levels are dropped.
#pragma once

#include <cinttypes>
#include <cstdarg>
#include <cstdio>

#include "ascend_sim/host_library.h"

namespace ascend_sim {

inline void LogError(const char* file, int line, const char* format, ...) {
  char message[1024];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof(message), format, arguments);
  va_end(arguments);
  HostLibrary::Own().errors() += "\n  " + std::string(file) + ":" + std::to_string(line) + ": " + message;
}

}  // namespace ascend_sim

#define OP_LOGE(op, ...) ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGW(...) static_cast<void>(0)
#define OP_LOGI(...) static_cast<void>(0)
#define OP_LOGD(...) static_cast<void>(0)

#define OP_CHECK_IF(failed, log, leave) \
  do {                                  \
    if (failed) {                       \
      log;                              \
      leave;                            \
    }                                   \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)
