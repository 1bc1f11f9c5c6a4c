// The high-level vector API. Each call is built from basic calls, so it is checked and timed like a kernel's own code.
#pragma once

#include "ascendc/high_level/fill.h"
