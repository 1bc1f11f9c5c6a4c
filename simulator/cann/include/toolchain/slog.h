// CANN's lowest layer of logging, on which some projects build their own macros.
#pragma once

#include <cstdint>

#include "log/log.h"

enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };
#ifndef OP
enum { OP = 63 };  // the number of the module that operators log under
#endif

inline int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t level) { return level == DLOG_ERROR ? 1 : 0; }

#define AlogRecord(module, type, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define dlog_error(module, ...) ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define dlog_warn(...) static_cast<void>(0)
#define dlog_info(...) static_cast<void>(0)
#define dlog_debug(...) static_cast<void>(0)
