// What `ascend-reduce exec` puts before each file: the device's compiler has all this built in.
#pragma once

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "ascend_sim/chevrons.h"
#include "kernel_operator.h"
