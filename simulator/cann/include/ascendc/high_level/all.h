// The high-level vector API. Each call is built from basic calls, so it is checked and timed like a kernel's own code.
#pragma once

#include "ascendc/high_level/activation.h"
#include "ascendc/high_level/arithmetic.h"
#include "ascendc/high_level/broadcast.h"
#include "ascendc/high_level/cumsum.h"
#include "ascendc/high_level/fill.h"
#include "ascendc/high_level/math.h"
#include "ascendc/high_level/normalization.h"
#include "ascendc/high_level/reductions.h"
#include "ascendc/high_level/select.h"
#include "ascendc/high_level/softmax.h"
#include "ascendc/high_level/sorting.h"
