// Reading the registers that vector instructions write.
#pragma once

#include "ascend_sim/register_calls.h"
#include "instructions/call.h"

namespace ascend_sim {

// Issues the scalar pipe's read of a result register, which the instruction number `producer` has written. If that is
// 0, it reports that the register `name` has no value, and returns false.
bool AwaitResult(Core& core, uint64_t producer, const char* name, const char* help, Site site);

// Returns the value of a register that has an address. If it holds garbage, the report says "garbage " and `outcome`.
uint64_t ValueOf(Core& core, const Region& region, Op op, const char* outcome, Site site);

[[noreturn, gnu::cold]] void FailInCounterMode(const Core& core, Op op, Site site);

}  // namespace ascend_sim
