// The logging and checking macros of operators' host code. What is logged as an error becomes part of the exception
// that a refused call raises. The other levels are dropped.
#pragma once

#include <cinttypes>
#include <sstream>
#include <string>
#include <vector>

#include "ascend_sim/host_library.h"
#include "graph/utils/type_utils.h"
#include "toolchain/slog.h"

constexpr int32_t OP_MODULE_ID = 63;

namespace ascend_sim {

// Logs `text`, with the next of the values in place of each {}.
template <class... Values>
void LogInvalid(const char* file, int line, const std::string& text, const Values&... values) {
  std::ostringstream message;
  size_t at = 0;
  const auto add = [&](const auto& value) {
    const size_t gap = std::min(text.find("{}", at), text.size());
    message << text.substr(at, gap - at) << value;
    at = std::min(gap + 2, text.size());
  };
  (add(values), ...);
  LogError(file, line, "%s%s", message.str().c_str(), text.c_str() + at);
}

}  // namespace ascend_sim

namespace Ops::Base {

inline uint64_t GetTid() { return 0; }
inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }
inline std::string GetOpInfo(const std::string& name) { return name; }
inline std::string GetOpInfo(const char* name) { return name != nullptr ? name : "nil"; }
inline std::string GetOpInfo(const gert::ComputeNodeInfo* node) {
  return node != nullptr ? node->GetNodeType() : "nil";
}

inline std::string ToString(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
inline std::string ToString(const gert::Shape& shape) {
  std::string sizes;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) sizes += (axis > 0 ? ", " : "") + std::to_string(shape[axis]);
  return "[" + sizes + "]";
}
inline std::string ToString(const std::vector<const gert::Shape*>& shapes) {
  std::string list;
  for (const gert::Shape* shape : shapes) list += (list.empty() ? "" : ", ") + ToString(*shape);
  return "[" + list + "]";
}

}  // namespace Ops::Base

#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)

#define OP_LOGE(op, ...) ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGW(...) static_cast<void>(0)
#define OP_LOGI(...) static_cast<void>(0)
#define OP_LOGD(...) static_cast<void>(0)

// The same under other names. They do not use the four above, which a project may define in terms of these.
#define D_OP_LOGE(op, ...) ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define D_OP_LOGW(...) static_cast<void>(0)
#define D_OP_LOGI(...) static_cast<void>(0)
#define D_OP_LOGD(...) static_cast<void>(0)
#define OP_LOGE_WITHOUT_REPORT(op, ...) ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(op, ...) ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__)
#define OpLogSub(module, level, op, ...) \
  ((level) == DLOG_ERROR ? ::ascend_sim::LogError(__FILE__, __LINE__, __VA_ARGS__) : void())
#define OpLogErrSub OpLogSub

// These report an error to the caller of CANN. Operators also log it, so it would otherwise appear twice.
#define REPORT_INNER_ERR_MSG(...) static_cast<void>(0)
#define REPORT_PREDEFINED_ERR_MSG(...) static_cast<void>(0)
#define REPORT_INNER_ERROR(...) static_cast<void>(0)
#define REPORT_CALL_ERROR(...) static_cast<void>(0)

#define OP_CHECK_IF(failed, log, leave) \
  do {                                  \
    if (failed) {                       \
      log;                              \
      leave;                            \
    }                                   \
  } while (false)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                      \
  do {                                                                    \
    if ((pointer) == nullptr) {                                           \
      ::ascend_sim::LogError(__FILE__, __LINE__, "%s is null", #pointer); \
      return ge::GRAPH_FAILED;                                            \
    }                                                                     \
  } while (false)

// Each of these takes the operator, a parameter's name and what is wrong with it. The last argument is either what
// would be right, or a reason.
#define ASCEND_SIM_LOG(op, ...) ::ascend_sim::LogInvalid(__FILE__, __LINE__, __VA_ARGS__)
#define ASCEND_SIM_LOG_EXPECTED(what, op, ...) \
  ASCEND_SIM_LOG(op, "the " what " of {} is {}, but must be {}", __VA_ARGS__)
#define ASCEND_SIM_LOG_REASON(what, op, ...) ASCEND_SIM_LOG(op, "wrong " what " of {}, {}: {}", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR(...) ASCEND_SIM_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) ASCEND_SIM_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) ASCEND_SIM_LOG_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) ASCEND_SIM_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) ASCEND_SIM_LOG_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) ASCEND_SIM_LOG_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) ASCEND_SIM_LOG_EXPECTED("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) ASCEND_SIM_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) ASCEND_SIM_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) ASCEND_SIM_LOG_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) ASCEND_SIM_LOG_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) ASCEND_SIM_LOG_EXPECTED("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) ASCEND_SIM_LOG_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) ASCEND_SIM_LOG_EXPECTED("number of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) ASCEND_SIM_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) ASCEND_SIM_LOG_REASON("type", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) ASCEND_SIM_LOG_REASON("types", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) ASCEND_SIM_LOG_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) ASCEND_SIM_LOG_REASON("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) ASCEND_SIM_LOG_REASON("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) ASCEND_SIM_LOG_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) ASCEND_SIM_LOG_REASON("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) ASCEND_SIM_LOG_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) ASCEND_SIM_LOG_REASON("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) ASCEND_SIM_LOG_REASON("size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) ASCEND_SIM_LOG_REASON("sizes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) ASCEND_SIM_LOG_REASON("numbers of tensors", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) ASCEND_SIM_LOG_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) ASCEND_SIM_LOG_REASON("values", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT(op, ...) ASCEND_SIM_LOG(op, "{} is missing", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, ...) ASCEND_SIM_LOG(op, "{} is wrong: {}", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(op, ...) ASCEND_SIM_LOG(op, "{}", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG(op, file, ...) ASCEND_SIM_LOG_EXPECTED("setting", op, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, file, ...) ASCEND_SIM_LOG_REASON("setting", op, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(op, file, ...) ASCEND_SIM_LOG_REASON("settings", op, __VA_ARGS__)
