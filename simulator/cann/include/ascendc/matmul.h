// What CANN's Matmul headers add to kernel_operator.h. Including them is fine, and using the cube unit is an error.
#pragma once

#include "kernel_operator.h"

namespace matmul = AscendC;  // NOLINT(misc-unused-alias-decls)
