// The same header under another of its paths in CANN.
#pragma once

#include "tiling/platform/platform_ascendc.h"
