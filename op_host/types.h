// The types that the operators are registered for. The simulator's build reads these two lists too.
#pragma once

#include "graph/types.h"

namespace ascend_reduce {

constexpr ge::DataType kElementTypes[] = {
    ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_FLOAT,  ge::DT_DOUBLE, ge::DT_INT8,   ge::DT_UINT8, ge::DT_INT16,
    ge::DT_UINT16,  ge::DT_INT32, ge::DT_UINT32, ge::DT_INT64,  ge::DT_UINT64, ge::DT_BOOL,
};

constexpr ge::DataType kIndexTypes[] = {ge::DT_INT64, ge::DT_INT32};

}  // namespace ascend_reduce
