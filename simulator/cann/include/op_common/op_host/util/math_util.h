// The same header under another of its paths in CANN.
#pragma once

#include "util/math_util.h"
