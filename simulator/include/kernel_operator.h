// Ascend C's basic vector API for the Atlas A2, on the simulator.
#pragma once

#include "ascendc/buffers.h"
#include "ascendc/compare.h"
#include "ascendc/copy.h"
#include "ascendc/entry.h"
#include "ascendc/lanewise.h"
#include "ascendc/rearrange.h"
#include "ascendc/reduce.h"
#include "ascendc/sort.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
