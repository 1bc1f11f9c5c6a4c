// Reports the mistakes of host code for which a device returns no error.
#pragma once

#include <string>

#include "ascend_sim/source_lines.h"

namespace ascend_sim {

// A place in the host's code. A return address becomes a line only when a report needs it.
struct HostSite {
  Site site;                            // if it is known
  const void* returnAddress = nullptr;  // otherwise

  // The file is empty if the binary has no line tables.
  SourceLine Line() const;
  // Returns " at file:line", or nothing.
  std::string At() const;
};

// Use it directly in one of the runtime's C functions. It is the place from which that function was called.
#define ASCEND_SIM_CALLER (::ascend_sim::HostSite{{}, __builtin_return_address(0)})

// From now on mistakes are faults, and every failed call says why. The program goes on after a fault, so each one
// writes a byte to `descriptor`. From that, the process that started the program knows that it has failed.
void WatchProgram(int descriptor);
bool IsWatched();
// Whether the program is watched, and its checks are on.
bool IsStrict();

struct Mistake {
  FaultKind kind;
  HostSite site;
  std::string headline;
  std::string place;  // the memory; it may be empty
  std::string why;
  std::string help;
};

// Prints a fault, or a warning unless IsStrict(). Each headline is printed only once for each line. Under
// `ascend-reduce simulate`, a fault also makes the host's next wait fail.
void ReportMistake(const Mistake& mistake);

// Makes a watched program fail.
void NoteFault();
// Tells `ascend-reduce simulate` that the program has read the reports of some faults, so its own status decides.
void NoteFaultsRead(int count);

}  // namespace ascend_sim
