// Marks what the simulator's library exports. Host code includes this too, so it is C++11.
#pragma once

#define ASCEND_SIM_API __attribute__((visibility("default")))
