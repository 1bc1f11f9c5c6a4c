// Ascend C's vector API for the Atlas A2, on the simulator.
#pragma once

#include "ascendc/buffers.h"
#include "ascendc/compare.h"
#include "ascendc/compound.h"
#include "ascendc/copy.h"
#include "ascendc/cross_core.h"
#include "ascendc/debug.h"
#include "ascendc/entry.h"
#include "ascendc/lanewise.h"
#include "ascendc/pools.h"
#include "ascendc/rearrange.h"
#include "ascendc/reduce.h"
#include "ascendc/reduce_all.h"
#include "ascendc/routines.h"
#include "ascendc/sort.h"
#include "ascendc/sync.h"
#include "ascendc/system.h"
#include "ascendc/tensor_list.h"
#include "ascendc/utility.h"

// A build of kernels that use only the calls above may define this, to parse less.
#ifndef ASCEND_SIM_BASIC_API_ONLY
#include "ascendc/function_pointers.h"
#include "ascendc/high_level/all.h"
#include "ascendc/hints.h"
#include "ascendc/int4.h"
#include "ascendc/internals.h"
#include "ascendc/intrinsics/all.h"
#include "ascendc/standard.h"
#include "ascendc/unavailable.h"
#endif
