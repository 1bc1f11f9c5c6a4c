// The types that the operators are registered for.
#pragma once

#include <algorithm>
#include <iterator>

#include "../../op_kernel/common/shared/element_info.h"
#include "graph/types.h"

namespace ascend_reduce {

#define ASCEND_REDUCE_CODE(Type, code, kind, bytes) ge::code,
constexpr ge::DataType kElementTypes[] = {ASCEND_REDUCE_ELEMENT_TYPES(ASCEND_REDUCE_CODE)};
#undef ASCEND_REDUCE_CODE

// The types of an operator that does arithmetic, which it does in float32.
constexpr ge::DataType kFloatTypes[] = {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT};

constexpr ge::DataType kIndexTypes[] = {ge::DT_INT64, ge::DT_INT32};

// Gives the table's row for a type, which must be one of kElementTypes.
inline ElementInfo InfoOf(ge::DataType type) {
#define ASCEND_REDUCE_INFO(Type, code, kind, bytes) {NumberKind::kind, bytes},
  constexpr ElementInfo kInfos[] = {ASCEND_REDUCE_ELEMENT_TYPES(ASCEND_REDUCE_INFO)};
#undef ASCEND_REDUCE_INFO
  return kInfos[std::find(std::begin(kElementTypes), std::end(kElementTypes), type) - std::begin(kElementTypes)];
}

}  // namespace ascend_reduce
