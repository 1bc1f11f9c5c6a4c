// Registers a tiling function to run on the device's own CPU. Here it runs on the host, like any other.
#pragma once

#include "register/op_impl_registry.h"

#define DEVICE_IMPL_OP_OPTILING(Type) IMPL_OP_OPTILING(Type)
