#pragma once

#include <cstdint>

#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& bytes) {
    const int size = GetSizeByDataType(type);
    if (size > 0) bytes = static_cast<uint32_t>(size);
    return size > 0;
  }
};

}  // namespace ge
