// Only the platform query: the high-level library, whose tiling CANN declares here too, is not simulated.
#pragma once

#include "tiling/platform/platform_ascendc.h"
