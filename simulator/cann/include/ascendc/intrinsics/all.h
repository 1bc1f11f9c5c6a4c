// The functions that the device's compiler has built in, one for each instruction of the Atlas A2's vector core. They
// become the same instructions as the calls of Ascend C.
#pragma once

#include "ascendc/intrinsics/across_lanes.h"
#include "ascendc/intrinsics/copy.h"
#include "ascendc/intrinsics/lanewise.h"
#include "ascendc/intrinsics/scalar.h"

namespace ascend_sim::intrinsics {
inline namespace names {

// Using one of these is a compile error that says why.
#define ASCEND_SIM_MISSING(name) int64_t name(...) __attribute__((unavailable("this intrinsic is not simulated")));
ASCEND_SIM_MISSING(vconv_deqs162b8h)
ASCEND_SIM_MISSING(vconv_deqs162b8l)
ASCEND_SIM_MISSING(vconv_vdeqs162b8h)
ASCEND_SIM_MISSING(vconv_vdeqs162b8l)
ASCEND_SIM_MISSING(set_st_atomic_cfg)
ASCEND_SIM_MISSING(get_para_base)
#undef ASCEND_SIM_MISSING

}  // namespace names
}  // namespace ascend_sim::intrinsics

// They are in a namespace, so that a kernel may have the name of one.
using namespace ascend_sim::intrinsics::names;  // NOLINT(google-build-using-namespace)
