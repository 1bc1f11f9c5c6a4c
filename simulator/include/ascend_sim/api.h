// Marks a name that the simulator's library exports. Operators' host code includes this file too, so it is C++11.
#pragma once

#define ASCEND_SIM_API __attribute__((visibility("default")))
