// The names and sizes of element types and formats.
#pragma once

#include <cstdint>
#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

inline const char* GetFormatName(Format format) {
#define ASCEND_SIM_ROW(cann) #cann,
  static const char* const kNames[] = {ASCEND_SIM_FORMATS(ASCEND_SIM_ROW)};
#undef ASCEND_SIM_ROW
  return GetPrimaryFormat(format) < FORMAT_END ? kNames[GetPrimaryFormat(format)] : "RESERVED";
}

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    const int size = GetSizeByDataType(type);
    if (size > 0) bytes = static_cast<uint32_t>(size);
    return size > 0;
  }

  static std::string DataTypeToSerialString(DataType type) {
    if (type == DT_BF16) return "DT_BFLOAT16";
    for (const ascend_sim::TypeInfo& info : ascend_sim::kTypeInfo) {
      if (info.cannCode == type) return info.cannName;
    }
#define ASCEND_SIM_ROW(cann, code, size) \
  if (type == code) return "DT_" #cann;
    ASCEND_SIM_TYPES_WITHOUT_ARRAYS(ASCEND_SIM_ROW)
#undef ASCEND_SIM_ROW
    return "UNDEFINED";
  }
  static DataType SerialStringToDataType(const std::string& name) {
    return Find(name, DT_MAX, DataTypeToSerialString, DT_UNDEFINED);
  }

  static std::string FormatToSerialString(Format format) { return GetFormatName(format); }
  static Format SerialStringToFormat(const std::string& name) {
    return Find(name, FORMAT_END, FormatToSerialString, FORMAT_RESERVED);
  }
  static Format DataFormatToFormat(const std::string& name) { return SerialStringToFormat(name); }

  static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
  static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
  static DataType AscendStringToDataType(const AscendString& name) { return SerialStringToDataType(name.GetString()); }
  static Format AscendStringToFormat(const AscendString& name) { return SerialStringToFormat(name.GetString()); }

 private:
  template <class Code>
  static Code Find(const std::string& name, Code end, std::string (*nameOf)(Code), Code none) {
    for (int code = 0; code < end; ++code) {
      if (nameOf(static_cast<Code>(code)) == name) return static_cast<Code>(code);
    }
    return none;
  }
};

}  // namespace ge
