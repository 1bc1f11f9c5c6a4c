// CANN offers parts of the API as headers of their own; here one holds it all.
#pragma once

#include "kernel_operator.h"
