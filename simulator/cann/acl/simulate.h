// What `ascend-reduce simulate` tells the runtime of each process under it, through the environment.
#pragma once

#include <string>

namespace ascend_sim {

// Whether this process runs under that command. If so, DeviceOptions() has the command's settings.
bool IsUnderSimulate();

// Prints a line about a task, if the command was given --verbose.
void LogTask(const std::string& text);

}  // namespace ascend_sim
