// CANN's lowest layer of logging, on which some projects build their own macros. What is logged as an error becomes
// part of the exception that a refused call raises. The other levels are dropped. Some kernels include this file too.
#pragma once

#include <cstdarg>
#include <cstdint>

#include "ascend_sim/api.h"

namespace ascend_sim {

// `file` may be null.
ASCEND_SIM_API void AppendError(const char* file, int line, const char* format, va_list arguments);
ASCEND_SIM_API void LogError(const char* file, int line, const char* format, ...);

}  // namespace ascend_sim

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
#ifndef OP
enum { OP = 63 };  // the number of the module that operators log under
#endif

// Projects declare these two themselves, with C linkage.
extern "C" inline int32_t CheckLogLevel(int32_t /*module*/, int32_t level) { return level == DLOG_ERROR ? 1 : 0; }
extern "C" inline void DlogRecord(int32_t /*module*/, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (level == DLOG_ERROR) ascend_sim::AppendError(nullptr, 0, format, arguments);
  va_end(arguments);
}

#define AlogCheckDebugLevel CheckLogLevel
#define AlogRecord(module, type, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define dlog_error(module, ...) ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define dlog_warn(...) static_cast<void>(0)
#define dlog_info(...) static_cast<void>(0)
#define dlog_debug(...) static_cast<void>(0)
