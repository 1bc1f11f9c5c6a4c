// Formats fault reports. Every report has the same layout.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "ascend_sim/launch.h"
#include "ascend_sim/ops.h"
#include "ascend_sim/source_lines.h"
#include "support/text.h"

namespace ascend_sim {

// One of the instructions that a report lists.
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
  std::string place;  // the buffer and the bytes; may be empty
  // There is at least one. The last gives the fault its source line and its core.
  std::vector<ReportedInstruction> instructions;
  std::string why;
  std::string help;
  std::string note;
};

enum class Severity : uint8_t { kError, kWarning };

// `count` says how often the fault occurred.
Fault MakeFault(const Launch& launch, const Report& report, Severity severity = Severity::kError, uint64_t count = 1);

// Returns the lines of each of the report's instructions; see SourceLinesOf.
std::vector<std::vector<SourceLine>> SourceLinesOf(const Report& report);

// Returns a name such as "MTE2_V".
std::string Name(Event event);

// Describes bytes [begin, end) of global memory by the argument that they belong to.
std::string DescribeGlobal(const Allocation& allocation, uint64_t begin, uint64_t end);

}  // namespace ascend_sim
