// Kernels have the same rounding helpers as tiling code.
#pragma once

#include "kernel_operator.h"
#include "util/math_util.h"
