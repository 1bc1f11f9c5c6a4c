// The host's side of the high-level API: the sizes of its scratch, and its tilings.
#pragma once

#include "ascendc/high_level/host/tilings.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
