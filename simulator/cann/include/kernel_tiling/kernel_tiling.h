// CANN declares the tiling structs of its high-level library here. That library is not simulated.
#pragma once

#include <cstdint>
