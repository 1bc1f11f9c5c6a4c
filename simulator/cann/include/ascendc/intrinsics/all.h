// The functions that the device's compiler has built in, one for each instruction of the Atlas A2's vector core. They
// become the same instructions as the calls of Ascend C.
#pragma once

#include "ascendc/intrinsics/across_lanes.h"
#include "ascendc/intrinsics/copy.h"
#include "ascendc/intrinsics/lanewise.h"
#include "ascendc/intrinsics/scalar.h"

// They are in a namespace, so that a kernel may have the name of one.
using namespace ascend_sim::intrinsics::names;  // NOLINT(google-build-using-namespace)
