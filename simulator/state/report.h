// The one layout of every fault report.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "ascend_sim/launch.h"
#include "ascend_sim/ops.h"
#include "support/text.h"

namespace ascend_sim {

// One instruction's part in a fault.
struct ReportedInstruction {
  const char* action;  // "read", "write", "set", ...
  Pipe pipe;
  Op op;
  Site site;
  uint32_t core;
  uint64_t instruction;  // counted from 1 on its core
};

struct Report {
  FaultKind kind;
  std::string headline;
  std::string place;                              // the buffer and the bytes; may be empty
  std::vector<ReportedInstruction> instructions;  // at least one; the last gives the fault its line and its core
  std::string why;
  std::string help;
  std::string note;
};

Fault MakeFault(const Launch& launch, const Report& report);

// Returns a name such as "MTE2_V".
std::string Name(Event event);

// Names bytes [begin, end) of global memory by their argument.
std::string DescribeGlobal(const Allocation& allocation, uint64_t begin, uint64_t end);

}  // namespace ascend_sim
