// `ascend-reduce exec` includes this before each file, because the device's compiler has all of it built in.
#pragma once

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "ascend_sim/chevrons.h"
#include "kernel_operator.h"
