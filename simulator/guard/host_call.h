// What the guard's signal handler needs to know about a user's host callback.
#pragma once

namespace ascend_sim {

// If this thread runs a host callback, this handles the signal: it then returns true for a tick of the timer, and never
// returns for a crash. On any other thread it returns false.
bool HandleInHostCall(int signal, const void* address);

}  // namespace ascend_sim
