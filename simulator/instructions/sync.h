// The operations on flags that queues use too.
#pragma once

#include "machine/core.h"

namespace ascend_sim {

void RaiseFlag(Core& core, Event event, int32_t id, Site site);
void AwaitFlag(Core& core, Event event, int32_t id, Site site);
// Returns the lowest id of `event` that is not reserved.
int32_t UnreservedFlag(Core& core, Event event, Site site);

}  // namespace ascend_sim
